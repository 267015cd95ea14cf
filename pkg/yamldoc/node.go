package yamldoc

import (
	"strings"

	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/suggest"
)

// Kind is the shape of a node.
type Kind uint8

// The shapes. An empty value, ~ and null are all Null.
const (
	Null Kind = iota
	Scalar
	List
	Map
)

// Node is one value. Aliases share their anchor's nodes, so treat it as read-only.
type Node struct {
	Kind   Kind
	Quoted bool    // a Scalar in quotes or a block, so meant as text
	Text   string  // of a Scalar, as typed
	Items  []*Node // of a List
	Pairs  []Pair  // of a Map: its own keys in order, then the merged ones
	Pos    Pos     // a block mapping is at its first key
}

// Pair is one entry of a mapping.
type Pair struct {
	Key   string
	Pos   Pos // of the key
	Value *Node
}

// IsNull reports whether n is absent or null.
func (n *Node) IsNull() bool { return n == nil || n.Kind == Null }

// Get returns the value of key, or nil. It can be chained: n may be nil.
func (n *Node) Get(key string) *Node {
	if n == nil {
		return nil
	}
	for i := range n.Pairs {
		if n.Pairs[i].Key == key {
			return n.Pairs[i].Value
		}
	}
	return nil
}

// List returns n's items. People leave the brackets off a list of one, so any
// other value is a list of itself, and null is an empty list.
func (n *Node) List() []*Node {
	switch {
	case n.IsNull():
		return nil
	case n.Kind == List:
		return n.Items
	}
	return []*Node{n}
}

// Map returns n's entries. Null is an empty mapping.
func (n *Node) Map() ([]Pair, error) {
	switch {
	case n.IsNull():
		return nil, nil
	case n.Kind == Map:
		return n.Pairs, nil
	}
	return nil, n.mismatch(i18n.M("pares chave: valor", "key: value pairs"))
}

// Extension reports whether the key starts with x-. Such keys are the author's
// own, for notes and anchors, and are never unknown.
func (p Pair) Extension() bool { return strings.HasPrefix(p.Key, "x-") }

// Unknown returns the error for a key that is not one of known.
func (p Pair) Unknown(known []string) error {
	if near, ok := suggest.Nearest(p.Key, known); ok {
		return p.Pos.Errorf("chave desconhecida %q; você quis dizer %q?", "unknown key %q; did you mean %q?", p.Key, near)
	}
	return p.Pos.Errorf("chave desconhecida %q; as chaves aqui são %s", "unknown key %q; the keys here are %s",
		p.Key, strings.Join(known, ", "))
}

func (n *Node) mismatch(want i18n.Message) error {
	found := i18n.M("nada", "nothing")
	switch n.Kind {
	case Scalar:
		found = i18n.M("%q", "%q", excerpt(n.Text))
	case List:
		found = i18n.M("uma lista", "a list")
	case Map:
		found = i18n.M("pares chave: valor", "key: value pairs")
	case Null:
	}
	return n.Pos.Errorf("esperava %s e encontrei %s", "expected %s, found %s", want, found)
}

// excerpt shortens text that goes into a message.
func excerpt(s string) string {
	const limit = 80
	if len(s) <= limit {
		return s
	}
	return strings.ToValidUTF8(s[:limit], "") + "…"
}
