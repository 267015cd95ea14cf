// Package lens reads a lens: a prompt's versions, its cases, its checks and the
// limit on its use. A Lens that was read without error can be recorded and scored.
package lens

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/lifecycle/lentes/internal/check"
	"example.com/lifecycle/lentes/lenses"
	"example.com/lifecycle/pkg/llm"
	"example.com/lifecycle/pkg/suggest"
	"example.com/lifecycle/pkg/yamldoc"
)

// SampleModel stands for no model: it marks lenses whose fixtures were written, not recorded.
const SampleModel = "amostra"

// Lens is one lens file.
type Lens struct {
	ID         string
	Task       Task
	Versions   []*Version // the last is the current one
	Cases      []Case
	Provenance Provenance

	Path    string
	Builtin bool

	checks []*Check // those that every case has
}

// Task says what is delegated to the model and what is not.
type Task struct {
	Delegates    string `yaml:"delega" json:"delega"`
	HumanDecides string `yaml:"humano_decide" json:"humano_decide"`
}

// Provenance says where the lens came from and how far its output may be trusted.
type Provenance struct {
	Model    string `yaml:"modelo,required" json:"modelo"`
	Judge    string `yaml:"juiz" json:"juiz,omitempty"`
	Reviewer string `yaml:"revisor" json:"revisor,omitempty"`
	Date     string `yaml:"data" json:"data,omitempty"`
	NotFor   string `yaml:"nao_decide" json:"nao_decide"`
}

// Version is one wording of the prompt.
type Version struct {
	ID       string
	Note     string
	Model    string // pins the version; usually empty
	MustFail []Lock

	params         llm.Params
	system, prompt template
	variables      []string
}

// Lock names a check that must keep failing: on some case, or on each of Cases.
type Lock struct {
	Check string   `yaml:"nome,required"`
	Cases []string `yaml:"casos"`
	Pos   yamldoc.Pos
}

// Case is one input to the prompt.
type Case struct {
	ID     string
	Checks []*Check // the lens's, then its own
	values map[string]string
}

// Family tells deterministic checks from a model's opinion. The two are never summed.
type Family string

// The families.
const (
	Code  Family = "codigo"
	Judge Family = "juiz"
)

// Check is an assertion on an output.
type Check struct {
	Name      string
	ID        string // the author's own name for it; may be empty
	Field     string
	Family    Family
	Criterion string       // of a Judge check
	Code      *check.Check // of a Code check

	// unbound holds options with variables in them, from which each case gets its own Code.
	unbound *yamldoc.Node
}

// Label is how reports name the check.
func (c *Check) Label() string {
	switch {
	case c.ID != "":
		return c.ID
	case c.Field != "":
		return c.Name + "(" + c.Field + ")"
	}
	return c.Name
}

// Is reports whether a name in deve_falhar means this check.
func (c *Check) Is(name string) bool { return name == c.Name || name == c.ID }

// Current returns the version in use.
func (l *Lens) Current() *Version { return l.Versions[len(l.Versions)-1] }

// Version finds a version by its id.
func (l *Lens) Version(id string) (*Version, error) {
	var ids []string
	for _, v := range l.Versions {
		if strings.EqualFold(v.ID, id) {
			return v, nil
		}
		ids = append(ids, v.ID)
	}
	return nil, fmt.Errorf("%s has no version %q%s", l.ID, id, suggest.Hint("", ids))
}

// Folder returns the files beside the lens.
func (l *Lens) Folder() fs.FS {
	if l.Builtin {
		return lenses.Files
	}
	return os.DirFS(filepath.Dir(l.Path))
}

// Request is what the version asks a model about a case.
func (v *Version) Request(model string, c *Case) llm.Request {
	messages := make([]llm.Message, 0, 2)
	if system := v.system.render(c.values); system != "" {
		messages = append(messages, llm.System(system))
	}
	return llm.Request{Model: model, Params: v.params, Messages: append(messages, llm.User(v.prompt.render(c.values)))}
}

// Variables returns the names that the version's text uses.
func (v *Version) Variables() []string { return slices.Clone(v.variables) }

// Input returns the case's values that the version shows to the model, one a line.
func (v *Version) Input(c *Case) string {
	values := make([]string, len(v.variables))
	for i, name := range v.variables {
		values[i] = c.values[name]
	}
	return strings.Join(values, "\n")
}

// Text returns the version's own words, with each variable as {{name}}.
func (v *Version) Text() string {
	names := map[string]string{}
	for _, name := range v.variables {
		names[name] = "{{" + name + "}}"
	}
	return strings.TrimSpace(v.system.render(names) + "\n\n" + v.prompt.render(names))
}
