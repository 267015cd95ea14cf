package lens

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"example.com/lifecycle/lentes/lenses"
	"example.com/lifecycle/pkg/suggest"
	"example.com/lifecycle/pkg/textfile"
	"example.com/lifecycle/pkg/yamldoc"
)

// Find loads the lenses that targets name. A target is a file, a folder or a
// lens's id; none means the working folder. One with no lens is an error.
func Find(targets ...string) ([]*Lens, error) {
	if len(targets) == 0 {
		targets = []string{"."}
	}
	var found []*Lens
	var faults []error
	homes := map[string]*Lens{} // by the folder that holds each one's fixtures
	for _, target := range targets {
		some, err := find(target)
		faults = append(faults, err)
		for _, l := range some {
			home, _ := filepath.Abs(filepath.Join(filepath.Dir(l.Path), strings.ToLower(l.ID)))
			if first := homes[home]; first == nil {
				homes[home], found = l, append(found, l)
			} else if filepath.Base(first.Path) != filepath.Base(l.Path) {
				faults = append(faults, fmt.Errorf("%s: the id %q is already used by %s, and they would share fixtures; rename one", l.Path, l.ID, first.Path))
			}
		}
	}
	return found, errors.Join(faults...)
}

// One is Find for a command that works on a single lens.
func One(target string) (*Lens, error) {
	found, err := Find(target)
	if err != nil {
		return nil, err
	}
	if len(found) > 1 {
		return nil, fmt.Errorf("%q could be %s or %s; give the path of one", target, found[0].Path, found[1].Path)
	}
	return found[0], nil
}

func find(target string) ([]*Lens, error) {
	info, err := os.Stat(target)
	switch {
	case err != nil && ValidName(target) && !isYAML(target):
		return withID(target)
	case err != nil:
		return nil, fmt.Errorf("%s: %w", target, errors.Unwrap(err))
	case !info.IsDir():
		l, err := Load(target)
		if err != nil {
			return nil, err
		}
		return []*Lens{l}, nil
	}
	found, err := Under(target)
	if err == nil && len(found) == 0 {
		err = fmt.Errorf("there is no lens under %q; start one with 'lentes new NAME', or see the built-in ones with 'lentes list'", target)
	}
	return found, err
}

// withID looks near the working folder, so that a run from a home folder stays
// quick, and then among the built-in lenses.
func withID(id string) ([]*Lens, error) {
	const deepest = 3
	var found []*Lens
	var known []string
	var broken error
	_ = walk(".", deepest, func(path string, l *Lens, err error) { // a folder that cannot be listed is not where the lens is
		switch {
		case err == nil && l.ID == id:
			found = append(found, l)
		case err == nil:
			known = append(known, l.ID)
		case strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) == id:
			broken = err
		}
	})
	if len(found) > 0 || broken != nil {
		return found, broken
	}
	builtin, err := Builtin()
	for _, l := range builtin {
		if l.ID == id {
			return []*Lens{l}, nil
		}
		known = append(known, l.ID)
	}
	slices.Sort(known)
	return nil, errors.Join(err, fmt.Errorf("there is no file, folder or lens called %q%s", id, suggest.Hint(id, slices.Compact(known))))
}

// Builtin returns the lenses that travel in the binary.
func Builtin() ([]*Lens, error) {
	names, err := fs.Glob(lenses.Files, "*.yaml")
	if err != nil {
		return nil, err
	}
	found := make([]*Lens, len(names))
	for i, name := range names {
		text, _ := lenses.Files.ReadFile(name) // it was just listed
		file, err := yamldoc.Parse(name, text)
		if err == nil {
			found[i], err = read(file)
		}
		if err != nil {
			return nil, err
		}
		found[i].Builtin = true
	}
	return found, nil
}

// Under loads every lens below a folder, outside testdata and dot folders.
func Under(folder string) ([]*Lens, error) {
	var found []*Lens
	var faults []error
	err := walk(folder, -1, func(_ string, l *Lens, err error) {
		if faults = append(faults, err); err == nil {
			found = append(found, l)
		}
	})
	return found, errors.Join(append(faults, err)...)
}

// walk visits each lens file, good or broken, down to depth folders; -1 is no limit.
func walk(folder string, depth int, visit func(path string, l *Lens, err error)) error {
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		name := entry.Name()
		path := filepath.Join(folder, name)
		switch {
		case strings.HasPrefix(name, "."), name == "testdata", name == "node_modules":
		case entry.IsDir() && depth != 0:
			err = errors.Join(err, walk(path, depth-1, visit))
		case !entry.IsDir() && isYAML(name):
			if l, err := loadIfLens(path); l != nil || err != nil {
				visit(path, l, err)
			}
		}
	}
	return err
}

func isYAML(name string) bool {
	extension := strings.ToLower(filepath.Ext(name))
	return extension == ".yaml" || extension == ".yml"
}

// loadIfLens passes over other tools' YAML. A lens that is broken, or whose
// "versions" is mistyped, must not be passed over: the rest would score green.
func loadIfLens(path string) (*Lens, error) {
	raw, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	text, err := textfile.Decode(raw)
	if err != nil {
		text = raw
	}
	limited := bytes.Contains(text, []byte("nao_decide"))
	if !limited && !bytes.Contains(text, []byte("versions")) {
		return nil, nil
	}
	file, err := yamldoc.Parse(path, raw)
	if err != nil {
		if limited || regexp.MustCompile(`(?m)^["']?versions["']?\s*:`).Match(text) {
			return nil, err
		}
		return nil, nil
	}
	for _, root := range file.Docs {
		if root.Get("versions") != nil || root.Get("provenance").Get("nao_decide") != nil {
			return read(file)
		}
	}
	return nil, nil
}
