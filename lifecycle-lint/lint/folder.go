package lint

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

type listed struct {
	name, absolute string
	found          bool
}

func list(path string, exclude []string) ([]listed, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s does not exist", path)
	} else if err != nil {
		return nil, err
	}
	absolute, err := filepath.Abs(path)
	if err != nil || !info.IsDir() {
		return []listed{{name: filepath.Clean(path), absolute: absolute}}, err
	}
	var files []listed
	err = fs.WalkDir(os.DirFS(path), ".", func(below string, entry fs.DirEntry, err error) error {
		file := listed{filepath.Join(path, below), filepath.Join(absolute, below), true}
		switch skip := below != "." && Skips(file.absolute, exclude); {
		case err != nil:
			return fmt.Errorf("%s: %w", file.name, errors.Unwrap(err))
		case skip && entry.IsDir():
			return fs.SkipDir
		case !skip && MayHoldJourneys(below) && (entry.Type().IsRegular() || entry.Type() == fs.ModeSymlink):
			files = append(files, file)
		}
		return nil
	})
	return files, err
}

// MayHoldJourneys reports whether a search of folders reads a file of this name.
func MayHoldJourneys(name string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(name)))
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
