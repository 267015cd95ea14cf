package lens

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"example.com/lifecycle/lentes/internal/sheet"
	"example.com/lifecycle/pkg/suggest"
	"example.com/lifecycle/pkg/yamldoc"
)

// caseReader takes cases from any source and holds them to the same rules.
type caseReader struct {
	lens  *Lens
	ids   idLines
	names map[string]string // each key as written, and as a variable's name
}

func (l *Lens) readCases(node *yamldoc.Node) error {
	r := caseReader{lens: l, ids: idLines{}, names: map[string]string{}}
	read := r.readInline
	if node.Kind == yamldoc.Scalar {
		read = r.readFile
	}
	if err := read(node); err != nil {
		return err
	}
	if len(l.Cases) == 0 {
		return node.Pos.Errorf("a lente não tem nenhum caso", "the lens has no case")
	}
	return nil
}

func (r *caseReader) set(values map[string]string, key, value string, at yamldoc.Pos) error {
	name, ok := r.names[key]
	if !ok {
		name = sheet.Name(key)
		r.names[key] = name
	}
	if _, taken := values[name]; taken {
		return at.Errorf("duas chaves deste caso dão a variável %q", "two keys of this case give the variable %q", name)
	}
	values[name] = value
	return nil
}

func (r *caseReader) add(values map[string]string, ownChecks *yamldoc.Node, at yamldoc.Pos) error {
	c := Case{ID: norm.NFC.String(strings.TrimSpace(values["id"])), values: values}
	if err := checkLine(c.ID, at); err != nil {
		return err
	}
	if err := r.ids.add(c.ID, at); err != nil {
		return err
	}
	for _, v := range r.lens.Versions {
		for _, name := range v.variables {
			if _, ok := values[name]; !ok {
				return c.lacks(name, v.ID, at)
			}
		}
	}
	if err := r.attachChecks(&c, ownChecks, at); err != nil {
		return err
	}
	r.lens.Cases = append(r.lens.Cases, c)
	return nil
}

func (r *caseReader) attachChecks(c *Case, own *yamldoc.Node, at yamldoc.Pos) (err error) {
	// Any key is a variable, so a slip here would drop the case's checks in silence.
	for _, slip := range []string{"check", "cheks", "chekcs", "chceks", "checs", "checkes", "assert"} {
		if value := c.values[slip]; strings.HasPrefix(value, "[") || strings.HasPrefix(value, "{") {
			return yamldoc.Pair{Key: slip, Pos: at}.Unknown([]string{"checks"})
		}
	}
	if text := c.values["checks"]; text != "" { // in a cell, or in JSON
		if err := yamldoc.Unmarshal(at.File, []byte(text), &own); err != nil {
			return relocate(err, at)
		}
		defer func() { err = relocate(err, at) }()
	}
	if c.Checks, err = readChecks(own, r.lens.checks); err != nil {
		return err
	}
	if len(c.Checks) == 0 {
		return at.Errorf("o caso %q não tem nenhum check; acrescente checks à lente", "the case %q has no check; add checks to the lens", c.ID)
	}
	if slices.ContainsFunc(c.Checks, func(k *Check) bool { return k.unbound != nil }) {
		c.Checks = slices.Clone(c.Checks)
	}
	for i, k := range c.Checks {
		if k.unbound != nil {
			if c.Checks[i], err = k.bind(c, at); err != nil {
				return err
			}
		}
	}
	return nil
}

// relocate moves a fault in a cell's own YAML to the cell's row.
func relocate(err error, at yamldoc.Pos) error {
	if fault, ok := errors.AsType[*yamldoc.Error](err); ok {
		fault.Pos = at
	}
	return err
}

// checkLine refuses an id that could not be one line of a fixture.
func checkLine(id string, at yamldoc.Pos) error {
	if id == "" || strings.TrimSpace(id) != id || strings.ContainsFunc(id, unicode.IsControl) {
		return at.Errorf("falta um id, de uma só linha", "this needs an id, on one line")
	}
	return nil
}

func (c *Case) lacks(variable, user string, at yamldoc.Pos) error {
	others := slices.DeleteFunc(slices.Sorted(maps.Keys(c.values)), func(name string) bool { return name == variable })
	if near, ok := suggest.Nearest(variable, others); ok {
		return at.Errorf("o caso %q não tem %q, que %s usa; é %q?", "the case %q lacks %q, which %s uses; did you mean %q?", c.ID, variable, user, near)
	}
	return at.Errorf(`o caso %q não tem %q, que %s usa (chaves que não são variável escrevem-se \{{)`,
		`the case %q lacks %q, which %s uses (braces that are not a variable are written \{{)`, c.ID, variable, user)
}

// WithInput returns a lens whose only case is the given values. It leaves out,
// and names, the checks that need a variable that they lack, and the judge's
// unless judged is set.
func (l *Lens) WithInput(values map[string]string, judged bool) (single *Lens, skipped []string) {
	c := Case{ID: "entrada", values: values}
	for _, k := range l.checks {
		if k.Family == Judge && !judged {
			skipped = append(skipped, k.Label())
		} else if k.unbound == nil {
			c.Checks = append(c.Checks, k)
		} else if bound, err := k.bind(&c, yamldoc.Pos{}); err == nil {
			c.Checks = append(c.Checks, bound)
		} else {
			skipped = append(skipped, k.Label())
		}
	}
	copied := *l
	copied.Cases = []Case{c}
	return &copied, skipped
}
