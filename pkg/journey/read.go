package journey

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/yamldoc"
)

// Parse reads the journeys in UTF-8 text, YAML or JSON. They may be documents,
// a list, or a list under `journeys`. The name goes into positions.
//
// A value that cannot be used is one of its journey's Problems. The error, a
// [*yamldoc.Error], is for text that cannot be read as journeys at all.
func Parse(name string, text []byte) (*File, error) {
	parsed, err := yamldoc.Parse(name, text)
	if err != nil {
		return nil, err
	}
	defer parsed.Release()
	nodes := journeyNodes(parsed.Docs)
	if len(nodes) == 0 {
		return nil, yamldoc.Pos{File: name, Line: 1, Column: 1}.Errorf("o arquivo está vazio", "the file is empty")
	}
	file := &File{Journeys: make([]*Journey, len(nodes))}
	for i, node := range nodes {
		if !isJourney(node) {
			return nil, notAJourney(node, nodes)
		}
		if file.Journeys[i], err = readJourney(node); err != nil {
			return nil, err
		}
	}
	file.Ignores = readIgnores(parsed.Comments, nodes)
	return file, nil
}

func journeyNodes(docs []*yamldoc.Node) []*yamldoc.Node {
	var nodes []*yamldoc.Node
	for _, doc := range docs {
		if list := doc.Get("journeys"); list != nil && !isJourney(doc) {
			doc = list
		}
		nodes = append(nodes, doc.List()...)
	}
	return slices.DeleteFunc(nodes, (*yamldoc.Node).IsNull)
}

// reader gathers the problems of one journey.
type reader struct {
	problems []Problem
	stepID   string       // of the step being read
	pair     yamldoc.Pair // being read
	err      error        // the first fault in the journey's structure
}

func readJourney(n *yamldoc.Node) (*Journey, error) {
	var r reader
	j := &Journey{Status: Active, Pos: n.Pos}
	journeyKeys().read(&r, j, n)
	if len(j.Steps) == 0 && slices.ContainsFunc(n.Pairs, strayedSteps) {
		r.missing(n, "steps", "[...]") // or nothing that it sends would be audited, with only a warning
	}
	base := filepath.Base(n.Pos.File)
	j.ID, j.Problems = cmp.Or(j.ID, strings.TrimSuffix(base, filepath.Ext(base))), r.problems
	return j, r.err
}

func (r *reader) fail(err error) { r.err = cmp.Or(r.err, err) }

// mapping returns a node's entries. Anything else is a fault in the structure.
func (r *reader) mapping(n *yamldoc.Node, keys func() []string) []yamldoc.Pair {
	pairs, err := n.Map()
	if fault, ok := errors.AsType[*yamldoc.Error](err); ok {
		r.fail(n.Pos.Errorf("%s; aqui vão chaves como `%s` e `%s`", "%s; keys such as `%s` and `%s` go here", fault.Cause, keys()[0], keys()[1]))
	}
	return pairs
}

// bad records that the current key's value cannot be used.
func (r *reader) bad(detail, fix i18n.Message) {
	r.problems = append(r.problems, Problem{
		Kind: BadValue, Key: r.pair.Key, StepID: r.stepID, Pos: r.pair.Pos,
		Detail: i18n.M("%s: %s.", "%s: %s.", r.pair.Key, detail), Fix: fix,
	})
}

// missing records that a mapping lacks a key that it cannot do without.
func (r *reader) missing(n *yamldoc.Node, key, example string) {
	r.problems = append(r.problems, Problem{
		Kind: BadValue, Key: key, StepID: r.stepID, Pos: n.Pos,
		Detail: i18n.M("Falta um valor para %s.", "%s needs a value.", key),
		Fix:    i18n.M("Acrescente, por exemplo, `%s: %s`.", "Add, for example, `%s: %s`.", key, example),
	})
}

// ok records the error of a scalar that is not what its key takes.
func (r *reader) ok(err error) bool {
	if fault, isFault := errors.AsType[*yamldoc.Error](err); isFault {
		r.bad(fault.Cause, i18n.M("Corrija o valor; até lá ele não conta.", "Correct the value; until then it does not count."))
	}
	return err == nil
}

func (r *reader) outOfRange(n *yamldoc.Node, accepted i18n.Message) {
	r.bad(i18n.M("%s está fora da faixa", "%s is out of range", n.Text), i18n.M("Use %s.", "Use %s.", accepted))
}

func (r *reader) text(n *yamldoc.Node) string {
	text, err := n.Str()
	r.ok(err)
	return strings.TrimSpace(text)
}

func (r *reader) texts(n *yamldoc.Node) []string {
	var texts []string
	for _, item := range n.List() {
		if text := r.text(item); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}
