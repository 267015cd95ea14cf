package lens

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"example.com/lifecycle/lentes/internal/check"
	"example.com/lifecycle/pkg/suggest"
	"example.com/lifecycle/pkg/textfile"
	"example.com/lifecycle/pkg/yamldoc"
)

var (
	commonKeys = []string{"nome", "familia", "id", "campo"}
	judgeKeys  = []string{"nome", "familia", "criterio"}
	// templatedOptions may hold a case's variables.
	templatedOptions = []string{"termos", "valor", "valores", "exceto"}
)

// readChecks returns inherited followed by the checks in list.
func readChecks(list *yamldoc.Node, inherited []*Check) ([]*Check, error) {
	checks := slices.Clip(inherited)
	for _, node := range list.List() {
		if node.Kind == yamldoc.Scalar { // only the name
			node = &yamldoc.Node{Kind: yamldoc.Map, Pos: node.Pos, Pairs: []yamldoc.Pair{{Key: "nome", Pos: node.Pos, Value: node}}}
		}
		c, err := readCheck(node)
		if err != nil {
			return nil, err
		}
		// A verdict is stored under its check's name, so that must be unique too.
		if (c.ID != "" || c.Family == Judge) && slices.ContainsFunc(checks, func(k *Check) bool { return k.Label() == c.Label() }) {
			return nil, node.Pos.Errorf("já há um check chamado %q; renomeie um dos dois", "there is already a check called %q; rename one", c.Label())
		}
		checks = append(checks, c)
	}
	return checks, nil
}

func readCheck(node *yamldoc.Node) (*Check, error) {
	var entry struct {
		Name      located                  `yaml:"nome,required"`
		Family    located                  `yaml:"familia"`
		ID        string                   `yaml:"id"`
		Field     string                   `yaml:"campo"`
		Criterion string                   `yaml:"criterio"`
		Options   map[string]*yamldoc.Node `yaml:",inline"`
	}
	if err := node.Decode(&entry); err != nil {
		return nil, err
	}
	c := &Check{
		Name: entry.Name.Value, ID: entry.ID, Field: entry.Field,
		Family: Family(textfile.Fold(entry.Family.Value)), Criterion: norm.NFC.String(strings.TrimSpace(entry.Criterion)),
	}
	switch {
	case c.Family == Judge, c.Family == "" && c.Criterion != "":
		c.Family = Judge
		if _, err := options(node, judgeKeys); err != nil || c.Criterion != "" {
			return c, cmp.Or(err, checkLine(c.Name, node.Pos))
		}
		return nil, node.Pos.Errorf("um check da família juiz precisa de criterio: o que o juiz deve decidir",
			"a check of family juiz needs a criterio: what the judge must decide")
	case c.Family == Code, c.Family == "":
		c.Family = Code
		return c, c.readCode(node, entry.Name.Pos)
	}
	return nil, entry.Family.Pos.Errorf("a família %q não existe; use codigo ou juiz", "there is no family %q; use codigo or juiz", entry.Family.Value)
}

func (c *Check) readCode(node *yamldoc.Node, at yamldoc.Pos) error {
	kind, ok := check.Lookup(c.Name)
	if !ok {
		var names []string
		for _, k := range check.Kinds {
			names = append(names, k.Name)
		}
		return at.Errorf("check desconhecido %q%s", "unknown check %q%s", c.Name, suggest.Hint(c.Name, names))
	}
	known := slices.Clone(commonKeys)
	for _, option := range kind.Options {
		known = append(known, option.Name)
	}
	own, err := options(node, known)
	if err != nil {
		return err
	}
	// Trying a stand-in value finds faults in the options once, not at each case.
	templated := false
	trial, err := substitute(own, func(string) (string, error) { templated = true; return "?", nil })
	if err != nil {
		return err
	}
	if templated {
		c.unbound = own
	}
	c.Code, err = kind.New(c.Field, trial)
	return err
}

// options refuses a key that is not known, and returns those that are the check's own.
func options(node *yamldoc.Node, known []string) (*yamldoc.Node, error) {
	own := &yamldoc.Node{Kind: yamldoc.Map, Pos: node.Pos}
	for _, pair := range node.Pairs {
		if !slices.Contains(known, pair.Key) && !pair.Extension() {
			return nil, pair.Unknown(known)
		}
		if !slices.Contains(commonKeys, pair.Key) {
			own.Pairs = append(own.Pairs, pair)
		}
	}
	return own, nil
}

// substitute copies a check's options with their variables filled in.
func substitute(own *yamldoc.Node, lookup func(name string) (string, error)) (*yamldoc.Node, error) {
	filled := &yamldoc.Node{Kind: yamldoc.Map, Pos: own.Pos, Pairs: slices.Clone(own.Pairs)}
	for i, pair := range own.Pairs {
		if !slices.Contains(templatedOptions, pair.Key) {
			continue
		}
		list := &yamldoc.Node{Kind: yamldoc.List, Pos: pair.Pos}
		for _, item := range pair.Value.List() {
			text, err := item.Str()
			if err != nil {
				return nil, err
			}
			t, err := parseTemplate(text, item.Pos)
			values := map[string]string{}
			for _, name := range t.variables {
				if err == nil {
					values[name], err = lookup(name)
				}
			}
			if err != nil {
				return nil, err
			}
			list.Items = append(list.Items, &yamldoc.Node{Kind: yamldoc.Scalar, Text: t.render(values), Pos: item.Pos})
		}
		filled.Pairs[i].Value = list
	}
	return filled, nil
}

// bind gives a check that uses variables the values of one case.
func (c *Check) bind(to *Case, at yamldoc.Pos) (*Check, error) {
	filled, err := substitute(c.unbound, func(name string) (string, error) {
		if value := to.values[name]; strings.TrimSpace(value) != "" {
			return value, nil
		}
		return "", to.lacks(name, c.Label(), at)
	})
	if err != nil {
		return nil, err
	}
	bound := *c
	kind, _ := check.Lookup(c.Name)
	bound.Code, err = kind.New(c.Field, filled)
	return &bound, err
}
