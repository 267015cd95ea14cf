package lens

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"example.com/lifecycle/pkg/llm"
	"example.com/lifecycle/pkg/suggest"
	"example.com/lifecycle/pkg/yamldoc"
)

// format is the version of the file format, which a lens may state as "formato".
const format = 1

type located = yamldoc.Located[string]

type lensFile struct {
	Format     yamldoc.Located[int] `yaml:"formato"`
	ID         located              `yaml:"id,required"`
	Task       Task                 `yaml:"task"`
	Versions   []versionEntry       `yaml:"versions,required"`
	Cases      *yamldoc.Node        `yaml:"cases,required"`
	Checks     *yamldoc.Node        `yaml:"checks"`
	Provenance Provenance           `yaml:"provenance"`
}

type versionEntry struct {
	ID       located    `yaml:"id,required"`
	Note     string     `yaml:"nota"`
	Model    string     `yaml:"modelo"`
	System   located    `yaml:"system"`
	Prompt   located    `yaml:"prompt,required"`
	Params   llm.Params `yaml:"params"`
	MustFail []Lock     `yaml:"deve_falhar"`
}

// UnmarshalNode lets a lock be only a check's name.
func (l *Lock) UnmarshalNode(node *yamldoc.Node) error {
	if node.Kind == yamldoc.Scalar {
		*l = Lock{Check: node.Text, Pos: node.Pos}
		return nil
	}
	type plain Lock
	return node.Decode((*plain)(l))
}

// Load reads the lens at path, with the file of cases that it may name.
func Load(path string) (*Lens, error) {
	file, err := yamldoc.Read(path)
	if err != nil {
		return nil, err
	}
	return read(file)
}

func read(file *yamldoc.File) (*Lens, error) {
	root, err := file.Only()
	if err != nil {
		return nil, err
	}
	var entry lensFile
	err = root.Decode(&entry)
	if entry.Format.Value > format {
		return nil, entry.Format.Pos.Errorf("este formato é de um lentes mais novo; atualize-o", "this format is from a newer lentes; upgrade it")
	}
	if err := cmp.Or(err, checkName(entry.ID), checkLimitOfUse(root, entry.Provenance)); err != nil {
		return nil, err
	}
	l := &Lens{ID: entry.ID.Value, Task: entry.Task, Provenance: entry.Provenance, Path: file.Name}
	if l.Versions, err = readVersions(entry.Versions, root.Get("versions").Pos); err != nil {
		return nil, err
	}
	if l.checks, err = readChecks(entry.Checks, nil); err != nil {
		return nil, err
	}
	if err := l.readCases(entry.Cases); err != nil {
		return nil, err
	}
	return l, l.checkLocks()
}

func checkLimitOfUse(root *yamldoc.Node, p Provenance) error {
	if strings.TrimSpace(p.NotFor) != "" {
		return nil
	}
	provenance := root.Get("provenance")
	return cmp.Or(provenance.Get("nao_decide"), provenance, root).Pos.Errorf(
		"falta provenance.nao_decide: diga o que a saída não pode ser usada para decidir",
		"provenance.nao_decide is missing or blank: say what the output must not be used to decide")
}

// ValidName reports whether an id can name a file on every system.
func ValidName(id string) bool {
	foreign := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("._-", r)
	}
	return id != "" && len(id) <= 80 && strings.Trim(id, ".-") == id && !strings.ContainsFunc(id, foreign)
}

func checkName(id located) error {
	if ValidName(id.Value) {
		return nil
	}
	return id.Pos.Errorf("o id %q dá nome a arquivos; use letras e dígitos, com . _ ou - no meio",
		"the id %q names files; use letters and digits, with . _ or - between them", id.Value)
}

// idLines remembers where each id was first used.
type idLines map[string]int

func (seen idLines) add(id string, at yamldoc.Pos) error {
	if line, taken := seen[id]; taken {
		return at.Errorf("%q já é usado na linha %s; renomeie um dos dois", "%q is already used on line %s; rename one", id, strconv.Itoa(line))
	}
	seen[id] = at.Line
	return nil
}

func readVersions(entries []versionEntry, at yamldoc.Pos) ([]*Version, error) {
	if len(entries) == 0 {
		return nil, at.Errorf("a lente não tem versão", "the lens has no version")
	}
	versions, seen := make([]*Version, len(entries)), idLines{}
	for i, entry := range entries {
		system, systemErr := parseTemplate(entry.System.Value, entry.System.Pos)
		prompt, promptErr := parseTemplate(entry.Prompt.Value, entry.Prompt.Pos)
		if err := cmp.Or(checkName(entry.ID), seen.add(strings.ToLower(entry.ID.Value), entry.ID.Pos), systemErr, promptErr); err != nil {
			return nil, err
		}
		v := &Version{
			ID: entry.ID.Value, Note: entry.Note, Model: strings.TrimSpace(entry.Model), MustFail: entry.MustFail,
			params: entry.Params, system: system, prompt: prompt,
		}
		for _, name := range slices.Concat(system.variables, prompt.variables) {
			if !slices.Contains(v.variables, name) {
				v.variables = append(v.variables, name)
			}
		}
		if len(v.variables) == 0 && strings.Contains(entry.Prompt.Value, "{entrada}") {
			return nil, entry.Prompt.Pos.Errorf("o modelo não veria o caso; escreva {{entrada}}, com chaves duplas",
				"the model would never see the case; write {{entrada}}, with double braces")
		}
		versions[i] = v
	}
	return versions, nil
}

// checkLocks refuses a lock on a check or a case that is not there.
func (l *Lens) checkLocks() error {
	for _, version := range l.Versions {
		for _, lock := range version.MustFail {
			var names, holders []string
			for _, c := range l.Cases {
				if slices.ContainsFunc(c.Checks, func(k *Check) bool { return k.Is(lock.Check) }) {
					holders = append(holders, c.ID)
				}
			}
			for _, k := range l.Cases[0].Checks {
				names = append(names, cmp.Or(k.ID, k.Name))
			}
			if len(holders) == 0 {
				return lock.Pos.Errorf("deve_falhar cita %q, que não é um check desta lente%s",
					"deve_falhar names %q, which is not a check of this lens%s", lock.Check, suggest.Hint(lock.Check, names))
			}
			for _, id := range lock.Cases {
				if !slices.Contains(holders, id) {
					return lock.Pos.Errorf("deve_falhar cita o caso %q, e nenhum caso com esse check tem esse id%s",
						"deve_falhar names the case %q, and no case with that check has that id%s", id, suggest.Hint(id, holders))
				}
			}
		}
	}
	return nil
}
