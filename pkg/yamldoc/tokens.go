package yamldoc

import (
	"errors"
	"io"
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/goccy/go-yaml/scanner"
	"github.com/goccy/go-yaml/token"
)

// documents cuts text at its --- and ... lines, which YAML allows nowhere else,
// and yields each piece with the number of lines above it. The parser would
// drop whatever follows an empty document, and holds less at a time this way.
func documents(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		start, above := 0, 0
		offset, lines := 0, 0
		for line := range strings.Lines(text) {
			opens := isMarker(line, "---")
			// A directive, such as %YAML, stands between documents and is skipped.
			if opens || isMarker(line, "...") || strings.HasPrefix(line, "%YAML") {
				if !yield(above, text[start:offset]) {
					return
				}
				if start, above = offset, lines; !opens {
					start, above = offset+len(line), lines+1
				}
			}
			offset, lines = offset+len(line), lines+1
		}
		yield(above, text[start:])
	}
}

func isMarker(line, marker string) bool {
	rest, ok := strings.CutPrefix(line, marker)
	return ok && (rest == "" || rest[0] == '\n' || rest[0] == ' ' || rest[0] == '\t')
}

// tokenize scans one document, takes its comments out, and refuses what the
// parser would misread or choke on.
func (r *reader) tokenize(text string) (token.Tokens, error) {
	if err := r.checkPunctuation(text); err != nil {
		return nil, err
	}
	var s scanner.Scanner
	s.Init(text)
	all, err := s.Scan()
	if invalid, ok := errors.AsType[*scanner.InvalidTokenError](err); ok {
		return nil, syntaxError(r.pos(invalid.Token), invalid.Token.Error)
	} else if err != nil && !errors.Is(err, io.EOF) {
		return nil, syntaxError(r.start(), err.Error())
	}
	if len(all) > maxTokens {
		return nil, tooLarge(r.start())
	}
	var (
		shape nesting
		prev  *token.Token
		kept  = make(token.Tokens, 0, len(all))
	)
	for _, tk := range all {
		if tk.Type == token.CommentType {
			r.file.Comments = append(r.file.Comments, Comment{
				Pos:      r.pos(tk),
				Text:     strings.TrimSpace(tk.Value),
				Trailing: prev != nil && prev.Position.Line == tk.Position.Line && !isBlockText(prev),
			})
			continue
		}
		if prev != nil && prev.Type == token.SequenceEntryType && tk.Position.Column <= prev.Position.Column {
			// The parser would read what follows a lone dash as its item.
			at := *prev.Position
			at.Column++
			kept.Add(token.New("null", " null", &at))
		}
		kept.Add(tk) // links tk to its neighbours
		if err := r.checkToken(tk, &shape); err != nil {
			return nil, err
		}
		prev = tk
	}
	return kept, nil
}

// checkPunctuation bounds the scanner's work, which cannot be stopped halfway:
// each mark yields two tokens at most.
func (r *reader) checkPunctuation(text string) error {
	if len(text) <= maxTokens {
		return nil
	}
	marks := 0
	for _, mark := range "[]{},:-?&*!#|>%'\"\n" {
		marks += strings.Count(text, string(mark))
	}
	if marks > maxTokens {
		return tooLarge(r.start())
	}
	return nil
}

func (r *reader) checkToken(tk *token.Token, shape *nesting) error {
	switch tk.Type {
	case token.TagType:
		return r.pos(tk).Errorf(
			"tags como %q não são aceitas; se for texto, ponha-o entre aspas",
			"tags such as %q are not supported; if it is text, put it in quotes", excerpt(tk.Value))
	case token.StringType, token.DoubleQuoteType:
		// The scanner drops a tab, or in double quotes what follows it.
		if strings.Contains(tk.Origin, "\t") && !isBlockText(tk) && strings.Contains(strings.TrimSpace(tk.Origin), "\t") {
			return r.pos(tk).Errorf(
				"há uma tabulação neste texto; troque-a por um espaço ou use aspas simples",
				"this text holds a tab; replace it with a space, or use single quotes")
		}
	case token.MappingStartType, token.SequenceStartType:
		shape.openBracket()
	case token.MappingEndType, token.SequenceEndType:
		shape.closeBracket()
	case token.SequenceEntryType:
		shape.entry(tk.Position.Column, nil)
	case token.MappingKeyType:
		return r.pos(tk).Errorf(
			"chaves com ? não são aceitas; se for texto, ponha-o entre aspas",
			"keys marked with ? are not supported; if it is text, put it in quotes")
	case token.MappingValueType:
		prev := tk.Prev
		if prev == nil {
			break
		}
		if len(prev.Value) > maxKeyLength && utf8.RuneCountInString(prev.Value) > maxKeyLength {
			return r.pos(prev).Errorf(
				"esta chave passa de %d caracteres; se for texto com dois-pontos, ponha-o entre aspas",
				"this key is longer than %d characters; if it is text with a colon, put it in quotes", maxKeyLength)
		}
		if shape.entry(prev.Position.Column, prev) > MaxKeys {
			return tooManyKeys(r.pos(prev))
		}
	default:
	}
	if len(shape.levels) > MaxDepth {
		return tooDeep(r.pos(tk))
	}
	if shape.pathBytes += shape.pathLength(len(shape.levels)); shape.pathBytes > maxPathBytes {
		return r.pos(tk).Errorf(
			"há valores demais sob chaves tão longas; encurte-as ou divida o documento",
			"there are too many values under keys this long; shorten them, or split the document")
	}
	return nil
}

func isBlockText(tk *token.Token) bool {
	return tk.PreviousType() == token.LiteralType || tk.PreviousType() == token.FoldedType
}

// nesting follows the open lists and mappings from tokens alone, because the
// parser is quadratic in both depth and keys.
type nesting struct {
	levels    []level
	brackets  int
	pathBytes int // summed over the tokens so far
}

type level struct {
	indent  int // twice the column, plus one for a list, which may share its key's column
	entries int
	path    int // the length of the keys down to its latest one
}

// pathLength returns the length of the keys above a depth.
func (s *nesting) pathLength(depth int) int {
	if depth == 0 {
		return 0
	}
	return s.levels[depth-1].path
}

func (s *nesting) openBracket() {
	s.brackets++
	s.levels = append(s.levels, level{path: s.pathLength(len(s.levels))})
}

func (s *nesting) closeBracket() {
	if s.brackets == 0 {
		return
	}
	s.brackets--
	for s.levels[len(s.levels)-1].indent != 0 {
		s.levels = s.levels[:len(s.levels)-1]
	}
	s.levels = s.levels[:len(s.levels)-1]
}

// entry counts a key, or with nil a dash, and returns how many its collection now has.
func (s *nesting) entry(column int, key *token.Token) int {
	indent := 2 * max(column, 1)
	if key == nil {
		indent++
	} else if s.brackets > 0 {
		indent = 0 // inside brackets a key's column means nothing
	}
	for len(s.levels) > 0 && s.levels[len(s.levels)-1].indent > indent {
		s.levels = s.levels[:len(s.levels)-1]
	}
	if len(s.levels) == 0 || s.levels[len(s.levels)-1].indent < indent {
		s.levels = append(s.levels, level{indent: indent})
	}
	top := &s.levels[len(s.levels)-1]
	top.entries++
	if top.path = s.pathLength(len(s.levels) - 1); key != nil {
		top.path += len(key.Value)
	}
	return top.entries
}
