package jsondoc

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"example.com/lifecycle/pkg/yamldoc"
)

// maxDepth is where encoding/json stops. gjson recurses with no limit.
const maxDepth = 10_000

// ErrTooDeep marks the refusal of text that nests without end.
var ErrTooDeep = errors.New("too deep")

type document struct {
	text  string
	spans []span // of every key and value, in the order of the text

	// The last position asked for. The next is usually close by.
	offset int
	pos    yamldoc.Pos
}

type span struct {
	start, end int32 // in the text
	next       int32 // the first span that is not inside this one
}

var documents = sync.Pool{New: func() any { return new(document) }}

// Parse checks text and returns its top value. Its error holds a [*yamldoc.Error].
func Parse(name, text string) (Value, error) {
	doc := documents.Get().(*document)
	*doc = document{text: text, spans: doc.spans[:0], pos: yamldoc.Pos{File: name, Line: 1, Column: 1}}
	brackets := strings.Count(text, "[") + strings.Count(text, "{")
	if brackets > maxDepth || !gjson.Valid(text) {
		if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), new(struct{}))); ok {
			return Value{}, doc.syntaxError(syntax)
		}
	}
	most := 1 + brackets + strings.Count(text, ",") + strings.Count(text, ":")
	doc.spans = index(text, slices.Grow(doc.spans, most))
	return Value{doc, 0}, nil
}

// Release lets the next document reuse this one's index. Strings and positions
// taken from it stay good; its Values do not.
func (v Value) Release() { documents.Put(v.doc) }

// index appends the spans of valid JSON. Without them, each level of nesting
// would scan all that it holds again.
func index(text string, spans []span) []span {
	const indent = "        "
	open := make([]int, 0, 32)
	for i := 0; i < len(text); {
		start := i
		switch i++; text[start] {
		case '\n':
			for strings.HasPrefix(text[i:], indent) {
				i += len(indent)
			}
			continue
		case ' ', '\t', '\r', ',', ':':
			for i < len(text) && text[i] == ' ' {
				i++
			}
			continue
		case '}', ']':
			closed := &spans[open[len(open)-1]]
			closed.end, closed.next, open = int32(i), int32(len(spans)), open[:len(open)-1]
			continue
		case '{', '[':
			open = append(open, len(spans))
		case '"':
			i = endOfString(text, i)
		default:
			for i < len(text) && text[i] > ' ' && text[i] != ',' && text[i] != '}' && text[i] != ']' {
				i++
			}
		}
		spans = append(spans, span{int32(start), int32(i), int32(len(spans) + 1)})
	}
	return spans
}

// endOfString returns the offset past the first quote that is not escaped.
func endOfString(text string, i int) int {
	for {
		i += strings.IndexByte(text[i:], '"') + 1
		backslashes := 0
		for text[i-2-backslashes] == '\\' {
			backslashes++
		}
		if backslashes%2 == 0 {
			return i
		}
	}
}

func (d *document) syntaxError(syntax *json.SyntaxError) error {
	at := d.position(max(int(syntax.Offset)-1, 0))
	switch message := syntax.Error(); {
	case strings.Contains(message, "depth"):
		return errors.Join(at.Errorf("há mais de %d níveis de aninhamento", "there are more than %d levels of nesting", maxDepth), ErrTooDeep)
	case strings.Contains(message, "unexpected end"):
		return at.Errorf("o JSON termina no meio; exporte o fluxo de novo", "the JSON is cut short; export the flow again")
	default:
		return at.Errorf("JSON inválido (%s); corrija-o ou exporte o fluxo de novo", "invalid JSON (%s); mend it, or export the flow again", message)
	}
}

func (d *document) position(offset int) yamldoc.Pos {
	between, direction := d.text[min(offset, d.offset):max(offset, d.offset)], 1
	if offset < d.offset {
		direction = -1
	}
	if lines := strings.Count(between, "\n"); lines > 0 {
		d.pos.Line += direction * lines
		d.pos.Column = 1 + utf8.RuneCountInString(d.text[strings.LastIndexByte(d.text[:offset], '\n')+1:offset])
	} else {
		d.pos.Column += direction * utf8.RuneCountInString(between)
	}
	d.offset = offset
	return d.pos
}
