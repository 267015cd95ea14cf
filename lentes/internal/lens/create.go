package lens

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"example.com/lifecycle/pkg/textfile"
)

//go:embed starter.tmpl
var starter string

// FixtureFolder is where a lens's fixtures are, from the folder of its file.
func FixtureFolder(id string) string { return path.Join("fixtures", id) }

// Create writes a starter lens, and returns its path. It never overwrites.
func Create(name, model string, today time.Time) (string, error) {
	file, id, err := place(name)
	if err != nil {
		return "", err
	}
	text := strings.NewReplacer("NAME", id, "MODEL", strconv.Quote(model), "DATE", today.Format(time.DateOnly)).Replace(starter)
	return file, textfile.Write(file, []byte(text))
}

// Copy is Create from a built-in lens, with its fixtures. An empty model keeps the samples' own.
func Copy(name, model string, from *Lens) (string, error) {
	file, id, err := place(name)
	if err != nil {
		return "", err
	}
	text, readErr := fs.ReadFile(from.Folder(), from.Path)
	fixtures, subErr := fs.Sub(from.Folder(), FixtureFolder(from.ID))
	if err := errors.Join(readErr, subErr); err != nil {
		return "", err
	}
	if err := os.CopyFS(filepath.Join(filepath.Dir(file), FixtureFolder(id)), fixtures); err != nil {
		return "", err
	}
	text = bytes.Replace(text, []byte("id: "+from.ID), []byte("id: "+id), 1)
	if model != "" {
		text = regexp.MustCompile(`(?m)^  modelo: .*$`).ReplaceAllLiteral(text, []byte("  modelo: "+strconv.Quote(model)))
	}
	return file, textfile.Write(file, text)
}

func place(name string) (file, id string, err error) {
	if file = name; !isYAML(name) {
		file += ".yaml"
	}
	id = strings.TrimSuffix(filepath.Base(file), filepath.Ext(file))
	if !ValidName(id) {
		return "", "", fmt.Errorf("%q cannot name a lens; use letters and digits, with . _ or - between them", id)
	}
	if _, err := os.Lstat(file); err == nil {
		return "", "", fmt.Errorf("%s already exists; choose another name", file)
	}
	return file, id, nil
}
