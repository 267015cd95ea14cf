package scenario

import (
	_ "embed"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"

	"example.com/lifecycle/lentes/internal/shop"
	"example.com/lifecycle/pkg/yamldoc"
)

const formatVersion = 1

type file struct {
	Version   int         `yaml:"version"`
	Scenarios []Scenario  `yaml:"scenarios,required"`
	Pos       yamldoc.Pos `json:"-"`
}

//go:embed demo.yaml
var demoFile []byte

// Demo returns the scenarios that ship with the demo shop.
func Demo() ([]Scenario, error) {
	doc, err := yamldoc.Parse("demo.yaml", demoFile)
	if err != nil {
		return nil, err
	}
	return decode(doc)
}

// Load reads scenario files. In a folder it takes the YAML files that have a
// scenarios key, outside dot folders; a path that yields none is an error.
func Load(paths []string) ([]Scenario, error) {
	var all []Scenario
	seen := map[string]bool{}
	for _, path := range paths {
		docs, err := find(path)
		if err != nil {
			return nil, err
		}
		for _, doc := range docs {
			if absolute, _ := filepath.Abs(doc.Name); !seen[absolute] {
				seen[absolute] = true
				scenarios, err := decode(doc)
				if err != nil {
					return nil, err
				}
				all = append(all, scenarios...)
			}
		}
	}
	return all, uniqueIDs(all)
}

func find(root string) ([]*yamldoc.File, error) {
	info, err := os.Stat(root)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		doc, err := yamldoc.Read(root)
		return []*yamldoc.File{doc}, err
	}
	var docs []*yamldoc.File
	err = fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		extension := strings.ToLower(filepath.Ext(name))
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case entry.IsDir() || extension != ".yaml" && extension != ".yml":
			return nil
		}
		doc, err := yamldoc.Read(filepath.Join(root, name))
		if err == nil && slices.ContainsFunc(doc.Docs, looksLikeScenarios) {
			docs = append(docs, doc)
		}
		return err
	})
	if err == nil && len(docs) == 0 {
		err = fmt.Errorf("%s holds no YAML file with scenarios; 'lentes scenarios generate' writes one", root)
	}
	return docs, err
}

// looksLikeScenarios also takes a file whose top key is mistyped or left out,
// so that it gets an error and is not skipped in silence.
func looksLikeScenarios(doc *yamldoc.Node) bool {
	isScenario := func(n *yamldoc.Node) bool { return n.Get("shopper") != nil && n.Get("goal") != nil }
	holdsScenario := func(p yamldoc.Pair) bool { return slices.ContainsFunc(p.Value.List(), isScenario) }
	return doc.Get("scenarios") != nil || slices.ContainsFunc(doc.List(), isScenario) || slices.ContainsFunc(doc.Pairs, holdsScenario)
}

func decode(doc *yamldoc.File) ([]Scenario, error) {
	root, err := doc.Only()
	if err != nil {
		return nil, err
	}
	f := file{Version: formatVersion}
	// A newer format may have keys that this one would refuse with a worse message.
	if version := root.Get("version"); !version.IsNull() {
		if n, err := version.Int(); err != nil || n != formatVersion {
			return nil, version.Pos.Errorf("este lentes lê a versão %d do formato, não %s", "this lentes reads version %d of the format, not %s", formatVersion, version.Text)
		}
	}
	if err := root.Decode(&f); err != nil {
		return nil, err
	}
	if len(f.Scenarios) == 0 {
		return nil, f.Pos.Errorf("o arquivo não tem cenários", "the file has no scenarios")
	}
	for _, s := range f.Scenarios {
		for _, events := range [][]Event{s.Must, s.MustNot, s.May} {
			for i, e := range events {
				events[i].Write, events[i].Call = shop.WriteKind(strings.ToLower(string(e.Write))), strings.ToLower(e.Call)
			}
		}
		if err := s.validate(); err != nil {
			return nil, err
		}
	}
	return f.Scenarios, nil
}

// Marshal writes scenarios as a file that Load reads back.
func Marshal(scenarios []Scenario) ([]byte, error) {
	text, err := yaml.MarshalWithOptions(file{Version: formatVersion, Scenarios: scenarios}, yaml.IndentSequence(true))
	if err != nil {
		return nil, err
	}
	if _, err := yamldoc.Parse("scenarios", text); err != nil {
		return nil, fmt.Errorf("%d scenarios do not fit one file; write fewer to each: %w", len(scenarios), err)
	}
	return text, nil
}
