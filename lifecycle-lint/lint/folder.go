package lint

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/lifecycle/pkg/textfile"
	"example.com/lifecycle/pkg/yamldoc"
)

// Files is the files under some paths, each once.
type Files struct {
	Sources []Source

	paths   []string
	under   [][]int        // of each path, its sources
	known   map[string]int // sources by real path, since two paths may lead to one file
	exclude []string
}

// Find lists files, and the YAML and JSON files in folders and below, but for hidden
// ones and those that match a pattern of [Config].Exclude. A missing path is an error.
func Find(paths []string, exclude ...string) (*Files, error) {
	f := &Files{paths: paths, known: map[string]int{}, exclude: exclude}
	for _, path := range paths {
		info, err := os.Stat(path)
		if errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("%s does not exist", path)
		} else if err != nil {
			return nil, err
		}
		absolute, err := filepath.Abs(path)
		if err != nil {
			return nil, err
		}
		f.under = append(f.under, nil)
		if at := (place{filepath.Clean(path), absolute, resolve(absolute)}); !info.IsDir() {
			f.add(at, false)
		} else if err := f.search(at, map[string]bool{}); err != nil {
			return nil, err
		}
	}
	return f, nil
}

// place is one path as it is shown, as exclude patterns see it, and with its links followed.
type place struct{ name, absolute, real string }

func (p place) join(name string) place {
	return place{filepath.Join(p.name, name), filepath.Join(p.absolute, name), filepath.Join(p.real, name)}
}

// resolve keeps a broken link as it is, so that reading it reports the fault.
func resolve(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

func (f *Files) search(folder place, searched map[string]bool) error {
	if searched[folder.real] {
		return nil
	}
	searched[folder.real] = true
	entries, err := os.ReadDir(folder.name)
	if err != nil {
		return fmt.Errorf("%s: %w", folder.name, errors.Unwrap(err))
	}
	for _, entry := range entries {
		at, kind := folder.join(entry.Name()), entry.Type()
		if Skips(at.absolute, f.exclude) {
			continue
		}
		if kind == fs.ModeSymlink {
			if info, err := os.Stat(at.name); err == nil {
				at.real, kind = resolve(at.real), info.Mode().Type()
			}
		}
		if kind.IsDir() {
			if err := f.search(at, searched); err != nil {
				return err
			}
		} else if (kind.IsRegular() || kind == fs.ModeSymlink) && MayHoldJourneys(at.name) {
			f.add(at, true)
		}
	}
	return nil
}

func (f *Files) add(file place, found bool) {
	i, seen := f.known[file.real]
	if name := file.name; !seen {
		i, f.known[file.real] = len(f.Sources), len(f.Sources)
		f.Sources = append(f.Sources, Source{Name: name, Found: true, Read: func() ([]byte, error) {
			return textfile.Read(name, yamldoc.MaxBytes)
		}})
	}
	f.Sources[i].Found = f.Sources[i].Found && found
	f.under[len(f.under)-1] = append(f.under[len(f.under)-1], i)
}

// MayHoldJourneys reports whether a search of folders reads a file of this name. It takes
// the usual slips, and the .txt that Notepad adds, so that they cannot hide a journey.
func MayHoldJourneys(name string) bool {
	switch filepath.Ext(strings.TrimSuffix(strings.ToLower(strings.TrimSpace(name)), ".txt")) {
	case ".yaml", ".yml", ".json", ".yalm", ".ymal", ".yam", ".yal", ".ylm", ".jsn", ".josn":
		return true
	}
	return false
}

// Skips reports whether a search of folders passes over the file or folder at an absolute path.
func Skips(path string, exclude []string) bool {
	name := filepath.Base(path)
	return strings.HasPrefix(name, ".") || name == "node_modules" || slices.ContainsFunc(exclude, func(pattern string) bool {
		byName, _ := filepath.Match(pattern, name) // the config's reader has refused a bad pattern
		byPath, _ := filepath.Match(pattern, path)
		return byName || byPath
	})
}
