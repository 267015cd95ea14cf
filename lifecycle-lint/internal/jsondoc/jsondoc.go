// Package jsondoc reads JSON lazily and knows where each value stands.
//
// Most of an export is layout, notes and code that no rule looks at, so a value
// is a span of the text until it is asked for. Exports are also edited by hand:
// asking a value for another shape than it has gives that shape's zero.
package jsondoc

import (
	"encoding/json"
	"errors"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"example.com/lifecycle/pkg/yamldoc"
)

// maxDepth is where encoding/json stops. gjson recurses with no limit.
const maxDepth = 10_000

// ErrTooDeep marks the refusal of text that nests without end.
var ErrTooDeep = errors.New("too deep")

type document struct {
	text    string
	members []Member // spare room, so that objects share allocations

	// The last position asked for. The next is usually close by.
	offset int
	pos    yamldoc.Pos
}

// Value is a JSON value. The zero Value is an absent one.
// Values of one document are not safe for concurrent use.
type Value struct {
	doc        *document
	start, end int32
}

// Member is one entry of an object.
type Member struct {
	Key string
	Value
}

// Object is an object's entries, in order.
type Object []Member

// Parse checks text and returns its top value. Its error holds a [*yamldoc.Error].
func Parse(name, text string) (Value, error) {
	doc := &document{text: text, pos: yamldoc.Pos{File: name, Line: 1, Column: 1}}
	if strings.Count(text, "[")+strings.Count(text, "{") > maxDepth || !gjson.Valid(text) {
		if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), new(struct{}))); ok {
			return Value{}, doc.syntaxError(syntax)
		}
	}
	start := len(text) - len(strings.TrimLeft(text, " \t\r\n"))
	return Value{doc, int32(start), int32(len(strings.TrimRight(text, " \t\r\n")))}, nil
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

// Pos returns where v starts, or nothing for an absent value.
func (v Value) Pos() yamldoc.Pos {
	if v.doc == nil {
		return yamldoc.Pos{}
	}
	return v.doc.position(int(v.start))
}

// Raw returns v as it is written.
func (v Value) Raw() string {
	if v.doc == nil {
		return ""
	}
	return v.doc.text[v.start:v.end]
}

func (v Value) opensWith(c byte) bool { return v.doc != nil && v.doc.text[v.start] == c }

// Exists reports whether v is there, even if null.
func (v Value) Exists() bool { return v.doc != nil }

// IsNull reports whether v is absent or null.
func (v Value) IsNull() bool { return v.doc == nil || v.opensWith('n') }

// IsObject reports whether v is an object.
func (v Value) IsObject() bool { return v.opensWith('{') }

// IsArray reports whether v is an array.
func (v Value) IsArray() bool { return v.opensWith('[') }

// Text returns a string, or a number or boolean as written. It shares the document's memory.
func (v Value) Text() string {
	switch {
	case v.opensWith('"'):
		if raw := v.Raw(); strings.IndexByte(raw, '\\') < 0 {
			return raw[1 : len(raw)-1]
		}
		return gjson.Parse(v.Raw()).Str
	case v.IsNull(), v.IsObject(), v.IsArray():
		return ""
	}
	return v.Raw()
}

// Or returns v's text, or fallback when it has none.
func (v Value) Or(fallback string) string {
	if text := v.Text(); text != "" {
		return text
	}
	return fallback
}

// Number reads a number, quoted or not.
func (v Value) Number() (float64, bool) {
	text := strings.TrimSpace(v.Text())
	if text == "" || strings.ContainsAny(text, "nN") { // Inf and NaN
		return 0, false
	}
	number, err := strconv.ParseFloat(text, 64)
	return number, err == nil
}

// Bool reads true or false, quoted or not, and gives fallback for anything else.
func (v Value) Bool(fallback bool) bool {
	if v.IsNull() {
		return fallback
	}
	if b, err := strconv.ParseBool(v.Text()); err == nil {
		return b
	}
	return fallback
}

// Compact returns v's JSON without white space.
func (v Value) Compact() string { return gjson.Get(v.Raw(), "@ugly").Raw }

func (v Value) each(visit func(key string, item Value)) {
	gjson.Result{Type: gjson.JSON, Raw: v.Raw(), Index: int(v.start)}.ForEach(func(key, item gjson.Result) bool {
		visit(key.Str, Value{v.doc, int32(item.Index), int32(item.Index + len(item.Raw))})
		return true
	})
}

// Items returns an array's items.
func (v Value) Items() []Value {
	if !v.IsArray() {
		return nil
	}
	var items []Value
	v.each(func(_ string, item Value) { items = append(items, item) })
	return items
}

// Object returns an object's entries.
func (v Value) Object() Object {
	if !v.IsObject() {
		return nil
	}
	if cap(v.doc.members) < 16 {
		v.doc.members = make([]Member, 0, 128)
	}
	members := v.doc.members
	v.each(func(key string, item Value) { members = append(members, Member{key, item}) })
	v.doc.members = members[len(members):]
	return members[:len(members):len(members)]
}

// Get is the value of a key in v. To read several, call [Value.Object] once.
func (v Value) Get(key string) Value {
	var found Value
	if v.IsObject() {
		v.each(func(name string, item Value) {
			if name == key {
				found = item
			}
		})
	}
	return found
}

// Get returns the value of the first of keys that is there. Of a key written
// twice the last counts, as it does for the platforms.
func (o Object) Get(keys ...string) Value {
	for _, key := range keys {
		for i := len(o) - 1; i >= 0; i-- {
			if o[i].Key == key {
				return o[i].Value
			}
		}
	}
	return Value{}
}

// Pos returns where the first of keys is, or else the object's first value.
// A report quotes the line, and a lone brace would say nothing.
func (o Object) Pos(keys ...string) yamldoc.Pos {
	if v := o.Get(keys...); !v.IsNull() || len(o) == 0 {
		return v.Pos()
	}
	return o[0].Pos()
}
