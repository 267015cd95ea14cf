package knowledge

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"example.com/lifecycle/pkg/textfile"
)

// maxFileBytes bounds one file, after decompression.
const maxFileBytes = 512 << 20

// A format turns a file's text into sources. id names the file.
type format func(id string, text []byte) ([]Source, error)

func formatOf(name string) format {
	switch filepath.Ext(strings.TrimSuffix(strings.ToLower(name), ".gz")) {
	case ".md", ".markdown", ".mdx":
		return readMarkdown
	case ".txt", ".text":
		return readText
	case ".html", ".htm", ".xhtml":
		return readHTML
	case ".jsonl", ".ndjson":
		return readJSONLines
	}
	return nil
}

// ReadPath reads a file, or every file of a known format under a folder, whose
// other files it lists as skipped. A file's id is its path from the working folder.
func ReadPath(path string) (sources []Source, skipped []string, err error) {
	if info, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, nil, fmt.Errorf("%s: there is no such file or folder; a web page starts with https://", path)
	} else if err != nil {
		return nil, nil, err
	} else if !info.IsDir() {
		sources, err = readFile(path)
		return sources, nil, err
	}
	// The separator makes the walk enter a folder that is reached by a link.
	root := filepath.Clean(path) + string(filepath.Separator)
	err = filepath.WalkDir(root, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || file == root {
			return err
		}
		switch hidden := strings.HasPrefix(entry.Name(), "."); {
		case hidden && entry.IsDir():
			return filepath.SkipDir
		case hidden || entry.IsDir():
		case formatOf(file) == nil:
			skipped = append(skipped, file)
		default:
			found, err := readFile(file)
			if !errors.Is(err, errNoText) {
				sources = append(sources, found...)
				return err
			}
			skipped = append(skipped, file)
		}
		return nil
	})
	if err == nil && len(sources) == 0 {
		err = fmt.Errorf("%s: the folder has no Markdown, text, HTML or JSON Lines file", path)
	}
	return sources, skipped, err
}

func readFile(path string) ([]Source, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() > maxFileBytes {
		return nil, fmt.Errorf("%s: the file is over the limit of %d MiB; split it", path, maxFileBytes>>20)
	}
	origin, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	id := origin
	if here, err := os.Getwd(); err == nil {
		id = strings.TrimPrefix(origin, here+string(filepath.Separator))
	}
	return Read(filepath.ToSlash(id), origin, file)
}

// Read reads one file's content, in the format that its name says.
func Read(name, origin string, content io.Reader) (sources []Source, err error) {
	read, extension := formatOf(name), filepath.Ext(name)
	switch {
	case extension == "":
		read = readText
	case read == nil:
		return nil, fmt.Errorf("%s: cannot read a %s file; save it as .md, .txt, .html or .jsonl", name, extension)
	case strings.EqualFold(extension, ".gz"):
		if content, err = gzip.NewReader(content); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	text, err := textfile.ReadFrom(name, content, maxFileBytes)
	if err != nil {
		return nil, err
	}
	return parse(read, name, origin, text)
}

var errNoText = errors.New("there is no text in it")

func parse(read format, id, origin string, text []byte) ([]Source, error) {
	sources, err := read(id, text)
	if err != nil {
		return nil, err
	}
	passages := 0
	for i := range sources {
		sources[i].Origin = origin
		passages += len(sources[i].Passages)
	}
	if passages == 0 {
		return nil, fmt.Errorf("%s: %w", id, errNoText)
	}
	return sources, nil
}

func readMarkdown(id string, text []byte) ([]Source, error) {
	return []Source{Markdown(id, string(text))}, nil
}

func readText(id string, text []byte) ([]Source, error) {
	return []Source{Text(id, "", string(text))}, nil
}

func readHTML(id string, text []byte) ([]Source, error) {
	source, err := HTML(id, string(text))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", id, err)
	}
	return []Source{source}, nil
}

// readJSONLines makes a source of each line, known by its _id.
func readJSONLines(name string, text []byte) (sources []Source, err error) {
	lineOf := map[string]int{}
	number := 0
	for line := range bytes.Lines(text) {
		number++
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		source, err := readRecord(line)
		if first := lineOf[source.ID]; err == nil && first > 0 {
			err = fmt.Errorf("_id %q is taken on line %d; give each document its own", source.ID, first)
		}
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", name, number, err)
		}
		lineOf[source.ID] = number
		sources = append(sources, source)
	}
	return sources, nil
}

func readRecord(line []byte) (Source, error) {
	const shape = `each line must be one object like {"_id": "…", "title": "…", "text": "…"}`
	var record struct {
		ID    recordID `json:"_id"`
		Other recordID `json:"id"`
		Title string   `json:"title"`
		Text  *string  `json:"text"`
	}
	err := json.Unmarshal(line, &record)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return Source{}, fmt.Errorf("%s is a JSON %s; %s", cmp.Or(wrong.Field, "the line"), wrong.Value, shape)
	}
	switch id := string(cmp.Or(record.ID, record.Other)); {
	case err != nil:
		return Source{}, fmt.Errorf("%w; %s", err, shape)
	case id == "":
		return Source{}, errors.New("there is no _id; " + shape)
	case record.Text == nil:
		return Source{}, errors.New("there is no text; " + shape)
	default:
		source := Text(id, record.Title, *record.Text)
		source.Record = true
		return source, nil
	}
}

// recordID is an id written as a string or as a number.
type recordID string

func (id *recordID) UnmarshalJSON(value []byte) error {
	if '0' <= value[0] && value[0] <= '9' {
		*id = recordID(value)
		return nil
	}
	return json.Unmarshal(value, (*string)(id))
}
