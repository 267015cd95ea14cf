package yamldoc

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"

	"example.com/lifecycle/pkg/suggest"
)

// reader turns the parser's syntax tree into nodes, a document at a time.
type reader struct {
	file    *File
	above   int // lines before the current document
	anchors map[string]anchor
	nodes   int // made so far, with aliases expanded
	deepest int // level reached, with aliases expanded
	budget  int // nodes that aliases may still add
}

type anchor struct {
	node         *Node
	size, height int
}

func (r *reader) start() Pos { return Pos{File: r.file.Name, Line: r.above + 1, Column: 1} }

func (r *reader) pos(tk *token.Token) Pos {
	if tk == nil || tk.Position == nil {
		return r.start()
	}
	return Pos{File: r.file.Name, Line: r.above + tk.Position.Line, Column: max(tk.Position.Column, 1)}
}

func (r *reader) readDocument(text string, above int) (err error) {
	r.above, r.anchors = above, nil
	defer func() {
		// The scanner and the parser index past the end on some broken input.
		if cause := recover(); cause != nil {
			err = syntaxError(r.start(), fmt.Sprint(cause))
		}
	}()
	tokens, err := r.tokenize(text)
	if err != nil || len(tokens) == 0 {
		return err
	}
	// The parser's own check for repeated keys confuses "a.b" with nested keys.
	// The comments are already out, and ParseComments saves it a copy of the tokens.
	parsed, err := parser.Parse(tokens, parser.ParseComments, parser.AllowDuplicateMapKey())
	if syntax, ok := errors.AsType[yaml.Error](err); ok {
		return syntaxError(r.pos(syntax.GetToken()), syntax.GetMessage())
	} else if err != nil {
		return syntaxError(r.start(), err.Error())
	}
	for _, doc := range parsed.Docs {
		if doc.Body == nil {
			continue
		}
		root, err := r.convert(doc.Body, 0)
		if err != nil {
			return err
		}
		if !root.IsNull() {
			r.file.Docs = append(r.file.Docs, root)
		}
	}
	return nil
}

func (r *reader) newNode(kind Kind, tk *token.Token) *Node {
	n := &r.file.arena.nodes.take(1)[0]
	r.nodes++
	n.Kind, n.Pos = kind, r.pos(tk)
	return n
}

func (r *reader) convert(from ast.Node, depth int) (*Node, error) {
	r.deepest = max(r.deepest, depth)
	switch from := from.(type) {
	case *ast.MappingNode:
		return r.mapping(from, depth)
	case *ast.SequenceNode:
		return r.list(from, depth)
	case *ast.AnchorNode:
		return r.anchor(from, depth)
	case *ast.AliasNode:
		return r.alias(from, depth)
	case *ast.NullNode:
		return r.newNode(Null, from.Token), nil
	case *ast.LiteralNode:
		n := r.newNode(Scalar, from.Start)
		n.Text, n.Quoted = from.Value.Value, true
		return n, nil
	case ast.ScalarNode:
		return r.scalar(from.GetToken()), nil
	}
	return nil, syntaxError(r.pos(from.GetToken()), "unexpected "+from.Type().YAMLName())
}

func (r *reader) scalar(tk *token.Token) *Node {
	n := r.newNode(Scalar, tk)
	n.Text = tk.Value
	n.Quoted = tk.Type == token.SingleQuoteType || tk.Type == token.DoubleQuoteType
	// The scanner's column is off when spaces follow a value; that of the colon or dash is not.
	marked := tk.PreviousType() == token.MappingValueType || tk.PreviousType() == token.SequenceEntryType
	if marked && !n.Quoted && tk.Prev.Position.Line == tk.Position.Line {
		if gap := strings.Index(tk.Origin, tk.Value); gap >= 0 {
			n.Pos.Column = tk.Prev.Position.Column + 1 + utf8.RuneCountInString(tk.Origin[:gap])
		}
	}
	return n
}

func (r *reader) list(from *ast.SequenceNode, depth int) (*Node, error) {
	n := r.newNode(List, from.Start)
	n.Items = r.file.arena.items.take(len(from.Values))
	for i, value := range from.Values {
		item, err := r.convert(value, depth+1)
		if err != nil {
			return nil, err
		}
		n.Items[i] = item
	}
	return n, nil
}

func (r *reader) mapping(from *ast.MappingNode, depth int) (*Node, error) {
	n := r.newNode(Map, from.Start)
	n.Pairs = r.file.arena.pairs.take(len(from.Values))[:0]
	var sources []*Node
	for i, entry := range from.Values {
		pair, err := r.pair(entry, depth+1)
		if err != nil {
			return nil, err
		}
		if i == 0 && !from.IsFlowStyle {
			n.Pos = pair.Pos
		}
		if entry.Key.IsMergeKey() {
			sources = append(sources, pair.Value.List()...)
			continue
		}
		if first := slices.IndexFunc(n.Pairs, func(p Pair) bool { return p.Key == pair.Key }); first >= 0 {
			return nil, pair.Pos.Errorf(
				"a chave %q já está na linha %s; deixe só uma",
				"the key %q is already on line %s; keep only one", excerpt(pair.Key), fmt.Sprint(n.Pairs[first].Pos.Line))
		}
		if n.Pairs = append(n.Pairs, pair); len(n.Pairs) > MaxKeys {
			return nil, tooManyKeys(pair.Pos)
		}
	}
	return n, n.merge(sources)
}

func (r *reader) pair(entry *ast.MappingValueNode, depth int) (Pair, error) {
	tk := entry.Key.GetToken()
	pair := Pair{Key: tk.Value, Pos: r.pos(tk)}
	if kind := entry.Key.Type(); kind == ast.AnchorType || kind == ast.AliasType {
		key, err := r.convert(entry.Key, depth)
		if err != nil {
			return pair, err
		}
		if pair.Key, err = key.Str(); err != nil {
			return pair, err
		}
	}
	var err error
	pair.Value, err = r.convert(entry.Value, depth)
	return pair, err
}

// merge adds the keys that n lacks; an earlier source wins over a later one.
func (n *Node) merge(sources []*Node) error {
	for _, source := range sources {
		pairs, err := source.Map()
		if err != nil {
			return err
		}
		for _, p := range pairs {
			if n.Get(p.Key) == nil {
				n.Pairs = append(n.Pairs, p)
			}
		}
		if len(n.Pairs) > MaxKeys {
			return tooManyKeys(n.Pos)
		}
	}
	return nil
}

func (r *reader) anchor(from *ast.AnchorNode, depth int) (*Node, error) {
	before, deepest := r.nodes, r.deepest
	r.deepest = depth
	n, err := r.convert(from.Value, depth)
	if err != nil {
		return nil, err
	}
	if r.anchors == nil {
		r.anchors = map[string]anchor{}
	}
	// Long text weighs on whoever expands it, as many nodes would.
	r.nodes += len(n.Text) / 1024
	r.anchors[from.Name.GetToken().Value] = anchor{n, r.nodes - before, r.deepest - depth}
	r.deepest = max(r.deepest, deepest)
	return n, nil
}

// alias shares its anchor's nodes. An anchor is known only once it is complete,
// so nothing can contain itself.
func (r *reader) alias(from *ast.AliasNode, depth int) (*Node, error) {
	name, at := from.Value.GetToken().Value, r.pos(from.Start)
	target, ok := r.anchors[name]
	if !ok {
		if near, ok := suggest.Nearest(name, slices.Sorted(maps.Keys(r.anchors))); ok {
			return nil, at.Errorf("não há âncora &%s acima; você quis dizer *%s?", "there is no anchor &%s above; did you mean *%s?", excerpt(name), near)
		}
		return nil, at.Errorf(
			"não há âncora &%s acima; se for texto, ponha-o entre aspas",
			"there is no anchor &%s above; if it is text, put it in quotes", excerpt(name))
	}
	r.nodes += target.size
	if r.budget -= target.size; r.budget < 0 {
		return nil, at.Errorf("os aliases se expandem para mais de %d valores", "aliases expand to more than %d values", aliasBudget)
	}
	if r.deepest = max(r.deepest, depth+target.height); r.deepest > MaxDepth {
		return nil, tooDeep(at)
	}
	use := *target.node
	use.Pos = at
	return &use, nil
}
