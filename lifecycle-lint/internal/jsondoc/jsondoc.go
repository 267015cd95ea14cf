// Package jsondoc reads JSON lazily and knows where each value stands.
//
// Most of an export is layout, notes and code that no rule looks at, so a value
// is a span of the text until it is asked for. Exports are also edited by hand:
// asking a value for another shape than it has gives that shape's zero.
package jsondoc

import (
	"iter"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"example.com/lifecycle/pkg/yamldoc"
)

// Value is a JSON value. The zero Value is an absent one.
// Values of one document are not safe for concurrent use.
type Value struct {
	doc *document
	at  int32 // in doc.spans
}

// Pos returns where v starts, or nothing for an absent value.
func (v Value) Pos() yamldoc.Pos {
	if v.doc == nil {
		return yamldoc.Pos{}
	}
	return v.doc.position(int(v.doc.spans[v.at].start))
}

// PosOf returns where the first of keys is, or else the object's first value.
// A report quotes the line, and a lone brace would say nothing.
func (v Value) PosOf(keys ...string) yamldoc.Pos {
	if found := v.Get(keys...); !found.IsNull() {
		return found.Pos()
	}
	for _, first := range v.Members() {
		return first.Pos()
	}
	return v.Pos()
}

// Raw returns v as it is written.
func (v Value) Raw() string {
	if v.doc == nil {
		return ""
	}
	span := v.doc.spans[v.at]
	return v.doc.text[span.start:span.end]
}

func (v Value) opensWith(c byte) bool {
	return v.doc != nil && v.doc.text[v.doc.spans[v.at].start] == c
}

// IsEmpty reports whether v holds no other value.
func (v Value) IsEmpty() bool { return v.doc == nil || v.doc.spans[v.at].next == v.at+1 }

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

// Items returns an array's items.
func (v Value) Items() []Value {
	if !v.IsArray() {
		return nil
	}
	spans, count := v.doc.spans, 0
	for at := v.at + 1; at < spans[v.at].next; at = spans[at].next {
		count++
	}
	items := make([]Value, 0, count)
	for at := v.at + 1; len(items) < count; at = spans[at].next {
		items = append(items, Value{v.doc, at})
	}
	return items
}

// Members yields an object's entries, in order.
func (v Value) Members() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		if !v.IsObject() {
			return
		}
		for key := v.at + 1; key < v.doc.spans[v.at].next; key = v.doc.spans[key+1].next {
			if !yield(Value{v.doc, key}.Text(), Value{v.doc, key + 1}) {
				return
			}
		}
	}
}

// Children returns an array's items, or an object's values.
func (v Value) Children() []Value {
	children := v.Items()
	for _, value := range v.Members() {
		children = append(children, value)
	}
	return children
}

// Get returns the value of the first of keys that is there, written without
// escapes. Of a key written twice the last counts, as it does for the platforms.
func (v Value) Get(keys ...string) Value {
	if !v.IsObject() {
		return Value{}
	}
	spans, found := v.doc.spans, Value{}
	for _, want := range keys {
		for key := v.at + 1; key < spans[v.at].next; key = spans[key+1].next {
			if v.doc.text[spans[key].start+1:spans[key].end-1] == want {
				found = Value{v.doc, key + 1}
			}
		}
		if found.Exists() {
			break
		}
	}
	return found
}
