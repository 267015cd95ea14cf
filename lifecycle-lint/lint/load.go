package lint

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"

	"example.com/lifecycle/lifecycle-lint/internal/parallel"
	"example.com/lifecycle/pkg/finding"
	"example.com/lifecycle/pkg/journey"
)

// Input is what some files hold.
type Input struct {
	Journeys   []*journey.Journey
	Unreadable []*finding.Finding // an L000 for each file that could not be read
	Notes      []journey.Note
	Ignores    []journey.Ignore
	Passed     []string // files found in a folder that are sound, and about something else

	texts map[string]func() ([]byte, error)
}

// Text returns the text of a file that was read, or nil, so that a finding can show its line.
func (in *Input) Text(name string) []byte {
	if in.texts[name] == nil {
		return nil
	}
	text, _ := in.texts[name]() // its finding says why a file cannot be read
	return text
}

// again returns a way to get a source's text once more. Keeping a small file
// costs less than opening it again, and a pipe cannot be opened again.
func (s Source) again(text []byte) func() ([]byte, error) {
	const small = 8 << 10
	if len(text) > small {
		if info, err := os.Stat(s.Name); err == nil && info.Mode().IsRegular() {
			return s.Read
		}
	}
	return func() ([]byte, error) { return text, nil }
}

// Source is a file to read, from the disk or from anywhere else.
type Source struct {
	Name  string
	Found bool // in a folder, and so allowed not to be a journey
	Read  func() ([]byte, error)
}

// Load is [Find] and then [Files.Read].
func Load(ctx context.Context, paths []string, exclude ...string) (*Input, error) {
	files, err := Find(paths, exclude...)
	if err != nil {
		return nil, err
	}
	return files.Read(ctx)
}

// Read reads the files. One that cannot be read is no error, but a path that holds no journey is.
func (f *Files) Read(ctx context.Context) (*Input, error) {
	in, passed, err := read(ctx, f.Sources)
	if err != nil {
		return nil, err
	}
	for i, path := range f.paths {
		if !slices.ContainsFunc(f.under[i], func(at int) bool { return !passed[at] }) {
			return nil, fmt.Errorf("%s holds no journey: expected journey YAML, or a Klaviyo or n8n export, in .yaml, .yml or .json files", path)
		}
	}
	return in, nil
}

// Read is [Load] for files that need not be on the disk.
func Read(ctx context.Context, sources []Source) (*Input, error) {
	in, _, err := read(ctx, sources)
	return in, err
}

func read(ctx context.Context, sources []Source) (in *Input, passed []bool, err error) {
	type result struct {
		file *journey.File
		text func() ([]byte, error)
		err  error
	}
	results := parallel.Map(len(sources), func(i int) result {
		if ctx.Err() != nil {
			return result{}
		}
		text, err := sources[i].Read()
		if err != nil {
			return result{err: err}
		}
		file, err := Parse(sources[i].Name, text)
		return result{file, sources[i].again(text), err}
	})
	if err := ctx.Err(); err != nil {
		return nil, nil, err
	}
	in, passed = &Input{texts: make(map[string]func() ([]byte, error), len(sources))}, make([]bool, len(sources))
	for i, r := range results {
		in.texts[sources[i].Name] = r.text
		switch {
		case r.err == nil:
			in.Journeys = append(in.Journeys, r.file.Journeys...)
			in.Notes = append(in.Notes, r.file.Notes...)
			in.Ignores = append(in.Ignores, r.file.Ignores...)
		case sources[i].Found && errors.Is(r.err, journey.ErrOtherContent):
			in.Passed, passed[i] = append(in.Passed, sources[i].Name), true
		default:
			in.Unreadable = append(in.Unreadable, unreadable(sources[i].Name, r.err))
		}
	}
	numberNamesakes(in.Journeys)
	return in, passed, nil
}

// numberNamesakes tells apart exports that got one id, such as two called "My workflow".
// Nobody chose that id, so it is no defect.
func numberNamesakes(journeys []*journey.Journey) {
	taken := make(map[string]int, len(journeys))
	for _, j := range journeys {
		if !j.Imported() {
			taken[j.ID] = 1
		}
	}
	for _, j := range journeys {
		if !j.Imported() {
			continue
		}
		for id := j.ID; taken[j.ID] > 0; j.ID = id + "-" + strconv.Itoa(taken[id]) {
			taken[id]++
		}
		taken[j.ID] = 1
	}
}
