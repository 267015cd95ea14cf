package yamldoc

import (
	"encoding"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"example.com/lifecycle/pkg/i18n"
)

// Unmarshaler is a type that reads itself from a node, such as a field that
// may be either a list or a path. A plain error gets the node's position.
type Unmarshaler interface {
	UnmarshalNode(*Node) error
}

// Located is a decoded value and where it was written. An absent one has no Pos.
type Located[T any] struct {
	Value T
	Pos   Pos
}

// UnmarshalNode implements [Unmarshaler].
func (l *Located[T]) UnmarshalNode(n *Node) error {
	l.Pos = n.Pos
	return n.Decode(&l.Value)
}

// Decode fills what v points to, and stops at the first fault.
//
// Struct fields are named by their tags, and an unknown key is an error:
//
//	Name  string            `yaml:"nome,required"` // must be there, and not blank
//	Base                    `yaml:",inline"`       // the fields of a struct
//	Rest  map[string]string `yaml:",inline"`       // all other keys
//	Pos   yamldoc.Pos                              // where the mapping is
//	Raw   *yamldoc.Node     `yaml:"raw"`           // left as a node
//
// Scalars are read by [Node.Str], [Node.Bool], [Node.Int], [Node.Float],
// [Node.Duration], [Node.Time] and [Node.Any], or by the type's own
// [Unmarshaler] or [encoding.TextUnmarshaler]. An absent or null value leaves
// its field as it was, so set defaults first.
func (n *Node) Decode(v any) error {
	return n.decode(reflect.ValueOf(v).Elem())
}

func (n *Node) decode(v reflect.Value) error {
	if n == nil {
		return nil
	}
	target := v.Addr().Interface()
	if raw, ok := target.(**Node); ok {
		*raw = n
		return nil
	}
	if n.Kind == Null && v.Kind() != reflect.Struct {
		return nil
	}
	switch target := target.(type) {
	case Unmarshaler:
		if n.Kind == Null {
			return nil
		}
		return n.locate(target.UnmarshalNode(n))
	case *time.Time:
		if n.Kind == Null {
			return nil
		}
		return store(target, n.Time)
	case *time.Duration:
		return store(target, n.Duration)
	case *any:
		*target = n.Any()
		return nil
	case encoding.TextUnmarshaler:
		text, err := n.Str()
		if err != nil || n.Kind == Null {
			return err
		}
		return n.locate(target.UnmarshalText([]byte(text)))
	}
	return n.decodeKind(v)
}

func store[T any](target *T, read func() (T, error)) (err error) {
	*target, err = read()
	return err
}

// locate gives n's position to an error that has none.
func (n *Node) locate(err error) error {
	if _, located := errors.AsType[*Error](err); located || err == nil {
		return err
	}
	return n.Pos.Errorf("%s", "%s", err)
}

func (n *Node) decodeKind(v reflect.Value) error {
	switch kind := v.Kind(); {
	case kind == reflect.String:
		s, err := n.Str()
		v.SetString(s)
		return err
	case kind == reflect.Bool:
		b, err := n.Bool()
		v.SetBool(b)
		return err
	case v.CanFloat():
		f, err := n.Float()
		v.SetFloat(f)
		return err
	case v.CanInt(), v.CanUint():
		return n.decodeInt(v)
	case kind == reflect.Pointer:
		if v.IsNil() {
			v.Set(reflect.New(v.Type().Elem()))
		}
		return n.decode(v.Elem())
	case kind == reflect.Slice:
		return n.decodeSlice(v)
	case kind == reflect.Map:
		return n.decodeMap(v)
	case kind == reflect.Struct:
		return n.decodeStruct(v)
	}
	return fmt.Errorf("yamldoc: cannot decode into %s", v.Type())
}

func (n *Node) decodeInt(v reflect.Value) error {
	i, err := n.Int()
	switch {
	case err != nil:
		return err
	case v.CanInt() && !v.OverflowInt(int64(i)):
		v.SetInt(int64(i))
	case v.CanUint() && i >= 0 && !v.OverflowUint(uint64(i)):
		v.SetUint(uint64(i))
	default:
		return n.Pos.Errorf("%s está fora da faixa aceita", "%s is out of range", n.Text)
	}
	return nil
}

// decodeSlice drops empty items: a lone dash is a leftover, not a blank value.
func (n *Node) decodeSlice(v reflect.Value) error {
	items := n.List()
	list, filled := reflect.MakeSlice(v.Type(), len(items), len(items)), 0
	for _, item := range items {
		if item.IsNull() {
			continue
		}
		if err := item.decode(list.Index(filled)); err != nil {
			return err
		}
		filled++
	}
	v.Set(list.Slice(0, filled))
	return nil
}

func (n *Node) decodeMap(v reflect.Value) error {
	pairs, err := n.Map()
	if err != nil {
		return err
	}
	for _, p := range pairs {
		if err := p.addTo(v); err != nil {
			return err
		}
	}
	return nil
}

func (p Pair) addTo(m reflect.Value) error {
	if m.IsNil() {
		m.Set(reflect.MakeMap(m.Type()))
	}
	key, value := reflect.New(m.Type().Key()).Elem(), reflect.New(m.Type().Elem()).Elem()
	if err := (&Node{Kind: Scalar, Text: p.Key, Pos: p.Pos}).decode(key); err != nil {
		return err
	}
	if err := p.Value.decode(value); err != nil {
		return err
	}
	m.SetMapIndex(key, value)
	return nil
}

func (n *Node) decodeStruct(v reflect.Value) error {
	pairs, err := n.Map()
	if err != nil {
		return err
	}
	layout := layoutOf(v.Type())
	for _, field := range layout.positions {
		*v.FieldByIndex(field).Addr().Interface().(*Pos) = n.Pos
	}
	for _, p := range pairs {
		switch i := slices.Index(layout.keys, p.Key); {
		case i >= 0:
			err = p.Value.decode(v.FieldByIndex(layout.fields[i]))
		case p.Extension():
		case layout.rest != nil:
			err = p.addTo(v.FieldByIndex(layout.rest))
		default:
			err = p.Unknown(layout.keys)
		}
		if err != nil {
			return err
		}
	}
	for _, key := range layout.required {
		if value := n.Get(key); value.IsNull() || value.Kind == Scalar && strings.TrimSpace(value.Text) == "" {
			return &Error{n.Pos, i18n.M("falta um valor para %q", "%q needs a value", key)}
		}
	}
	return nil
}

// layout is what a struct's tags say. Fields are index paths.
type layout struct {
	keys      []string
	fields    [][]int // of each key
	required  []string
	positions [][]int
	rest      []int
}

var layouts sync.Map // reflect.Type to *layout

func layoutOf(t reflect.Type) *layout {
	if known, ok := layouts.Load(t); ok {
		return known.(*layout)
	}
	l := new(layout)
	l.add(t, nil)
	layouts.Store(t, l)
	return l
}

func (l *layout) add(t reflect.Type, parent []int) {
	for field := range t.Fields() {
		path := slices.Concat(parent, field.Index)
		tag := strings.Split(field.Tag.Get("yaml"), ",")
		key, inline := tag[0], slices.Contains(tag[1:], "inline")
		switch {
		case field.Type == reflect.TypeFor[Pos]() && field.IsExported():
			l.positions = append(l.positions, path)
		case inline && field.Type.Kind() == reflect.Map:
			l.rest = path
		case inline:
			l.add(field.Type, path)
		case key != "" && key != "-":
			l.keys, l.fields = append(l.keys, key), append(l.fields, path)
			if slices.Contains(tag[1:], "required") {
				l.required = append(l.required, key)
			}
		}
	}
}
