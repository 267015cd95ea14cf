package journey

import (
	"math"
	"slices"
	"strings"
	"time"

	"github.com/goccy/go-yaml"

	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/suggest"
	"example.com/lifecycle/pkg/textfile"
	"example.com/lifecycle/pkg/yamldoc"
)

// key is one key of the format: how it is read into a T, written from one, and
// described to an editor. The three stand together so that they cannot drift apart.
type key[T any] struct {
	name   string
	schema schema
	read   func(r *reader, into *T, value *yamldoc.Node) // never given a null
	write  func(from *T) any                             // nil leaves the key out
}

// keys is one kind of mapping, in the order in which it is written.
type keys[T any] []key[T]

func (ks keys[T]) read(r *reader, into *T, n *yamldoc.Node) {
	for _, pair := range r.mapping(n, ks.names) {
		i := ks.index(pair.Key)
		if i < 0 && !pair.Extension() {
			r.unknown(pair, ks.names())
			i = ks.index(strings.ToLower(pair.Key)) // `Status` is worth a warning, not its value
		}
		if i >= 0 && !pair.Value.IsNull() {
			r.pair = pair
			ks[i].read(r, into, pair.Value)
		}
	}
}

func (ks keys[T]) index(name string) int {
	for i := range ks {
		if ks[i].name == name {
			return i
		}
	}
	return -1
}

func (ks keys[T]) names() []string {
	names := make([]string, len(ks))
	for i := range ks {
		names[i] = ks[i].name
	}
	return names
}

func (ks keys[T]) write(from *T) yaml.MapSlice {
	var mapping yaml.MapSlice
	for i := range ks {
		if value := ks[i].write(from); value != nil {
			mapping = append(mapping, yaml.MapItem{Key: ks[i].name, Value: value})
		}
	}
	return mapping
}

func (r *reader) unknown(pair yamldoc.Pair, known []string) {
	near, found := suggest.Nearest(pair.Key, known)
	if !found { // wait_days for days, and days for after_days
		words := textfile.Words(pair.Key)
		if i := slices.IndexFunc(known, func(name string) bool {
			return name != "id" && slices.Contains(words, name) || strings.HasSuffix(name, "_"+pair.Key)
		}); i >= 0 {
			near, found = known[i], true
		}
	}
	fix := i18n.M("Remova-a, ou chame-a de `x-%s` se é uma anotação sua.", "Remove it, or call it `x-%s` if it is a note of your own.", pair.Key)
	if found {
		fix = i18n.M(
			"Você quis dizer `%s`? Se é uma anotação sua, chame-a de `x-%s`.",
			"Did you mean `%s`? If it is a note of your own, call it `x-%s`.", near, pair.Key)
	}
	r.problems = append(r.problems, Problem{
		Kind: UnknownKey, Key: pair.Key, StepID: r.stepID, Pos: pair.Pos, Fix: fix,
		Detail: i18n.M("A chave `%s` não faz parte do formato.", "The key `%s` is no part of the format.", pair.Key),
	})
}

func textKey[T any](name, doc string, field func(*T) *string) key[T] {
	return key[T]{
		name, schema{Description: doc, Type: []string{"string", "number"}},
		func(r *reader, into *T, n *yamldoc.Node) { *field(into) = r.text(n) },
		func(from *T) any { return writeText(*field(from)) },
	}
}

func textsKey[T any](name, doc string, field func(*T) *[]string) key[T] {
	return key[T]{
		name, schema{Description: doc, Type: "array", Items: &schema{Type: "string"}},
		func(r *reader, into *T, n *yamldoc.Node) {
			// Without brackets, `a, b` is one text to YAML and two to its author.
			if *field(into) = r.texts(n); n.Kind == yamldoc.Scalar && !n.Quoted {
				*field(into) = splitCommas(n.Text)
			}
		},
		func(from *T) any {
			if len(*field(from)) == 0 {
				return nil
			}
			return writeList(*field(from), quote)
		},
	}
}

func splitCommas(text string) []string {
	var items []string
	for item := range strings.SplitSeq(text, ",") {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}

func flagKey[T any](name, doc string, field func(*T) *bool) key[T] {
	return key[T]{
		name, schema{Description: doc, Type: "boolean"},
		func(r *reader, into *T, n *yamldoc.Node) {
			flag, err := n.Bool()
			*field(into) = r.ok(err) && flag
		},
		func(from *T) any { return when(*field(from), true) },
	}
}

// timeKey adds its value to the field, so that `days` and `hours` make one length.
// It writes the whole units that the next larger key leaves, and fractions only when it is the smallest.
func timeKey[T any](name, doc string, unit, larger time.Duration, smallest bool, field func(*T) *time.Duration) key[T] {
	return key[T]{
		name, schema{Description: doc, Type: "number", Minimum: new(0.0)},
		func(r *reader, into *T, n *yamldoc.Node) {
			amount, err := n.Float()
			switch most := float64(MaxWait / unit); {
			case !r.ok(err):
			case amount < 0 || amount > most:
				r.outOfRange(n, i18n.M("um número de 0 a %s", "a number from 0 to %s", i18n.Number(most)))
			default:
				*field(into) += time.Duration(math.Round(amount*float64(unit/time.Millisecond))) * time.Millisecond
			}
		},
		func(from *T) any {
			length := *field(from)
			if larger > 0 {
				length %= larger
			}
			if !smallest {
				length = length.Truncate(unit)
			}
			return when(length != 0, writeNumber(float64(length)/float64(unit)))
		},
	}
}

// listKey is a list of mappings, each read by item.
func listKey[T, E any](name, doc, definition string, field func(*T) *[]E, item func(*reader, *E, *yamldoc.Node), of func() keys[E]) key[T] {
	return key[T]{
		name, schema{Description: doc, Type: "array", Items: &schema{Ref: "#/definitions/" + definition}},
		func(r *reader, into *T, n *yamldoc.Node) {
			items := n.List()
			list, filled := make([]E, len(items)), 0
			for _, node := range items {
				if !node.IsNull() {
					item(r, &list[filled], node)
					filled++
				}
			}
			if filled > 0 {
				*field(into) = append(list[:filled], *field(into)...) // the key may come again in another letter case
			}
		},
		func(from *T) any {
			var items []yaml.MapSlice
			for i := range *field(from) {
				items = append(items, of().write(&(*field(from))[i]))
			}
			return when(items != nil, items)
		},
	}
}

// after returns the key with more to do once it is read.
func (k key[T]) after(more func(r *reader, into *T)) key[T] {
	read := k.read
	k.read = func(r *reader, into *T, n *yamldoc.Node) {
		read(r, into, n)
		more(r, into)
	}
	return k
}

func when(condition bool, value any) any {
	if !condition {
		return nil
	}
	return value
}
