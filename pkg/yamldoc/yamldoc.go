// Package yamldoc is the suite's one YAML reader. It wraps goccy's parser in the
// guards that files from strangers need, and gives back a small tree in which
// aliases and merge keys are resolved and everything has a position.
//
// Walk the tree with [Node], or fill tagged structs with [Node.Decode].
// A scalar keeps the text that was typed: 01310100 and 1.10 are not numbers
// until a caller asks for one.
package yamldoc

import (
	"errors"
	"fmt"
	"strings"

	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/textfile"
)

// Input past one of these limits is refused before it costs time or memory.
const (
	MaxBytes = 8 << 20 // in a file
	MaxDepth = 64      // levels of nesting
	MaxKeys  = 1000    // in one mapping

	maxDocuments = 50_000
	maxKeyLength = 256
	maxPathBytes = 64 << 20 // the parser gives each node the text of all the keys above it
	maxTokens    = 500_000  // in one document; each costs the parser about 500 bytes
	aliasBudget  = 100_000  // nodes that aliases may add to a file
)

// Pos is a place in a file. Lines and columns count from 1, columns in characters.
type Pos struct {
	File         string
	Line, Column int
}

func (p Pos) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column)
}

// Errorf returns an [*Error] at p, from a format in each language.
func (p Pos) Errorf(pt, en string, args ...any) error {
	return &Error{Pos: p, Cause: i18n.M(pt, en, args...)}
}

// Error is a fault in a file's content.
type Error struct {
	Pos   Pos
	Cause i18n.Message
}

// In gives the position and the cause in a language.
func (e *Error) In(lang i18n.Lang) string { return e.Pos.String() + ": " + e.Cause.In(lang) }

func (e *Error) Error() string { return e.In(i18n.EN) }

// File is a parsed YAML file.
type File struct {
	Name     string
	Docs     []*Node // in order, without the empty ones
	Comments []Comment

	arena *arena
}

// Comment is the text after a #, trimmed.
type Comment struct {
	Pos      Pos
	Text     string
	Trailing bool // something else precedes it on its line
}

// Read parses the file at path. A fault in its content is an [*Error].
func Read(path string) (*File, error) {
	text, err := textfile.Read(path, MaxBytes)
	if err != nil {
		return nil, refused(path, err)
	}
	return parse(path, string(text))
}

// Parse is [Read] for a file's bytes in memory. The name goes into positions.
func Parse(name string, data []byte) (*File, error) {
	if len(data) > MaxBytes {
		return nil, Pos{File: name}.Errorf(
			"o arquivo passa do limite de %d MiB; divida-o",
			"the file is over the limit of %d MiB; split it", MaxBytes>>20)
	}
	text, err := textfile.Decode(data)
	if err != nil {
		return nil, refused(name, err)
	}
	return parse(name, string(text))
}

func refused(name string, err error) error {
	if refusal, ok := errors.AsType[*textfile.Error](err); ok {
		return &Error{Pos{name, refusal.Line, min(refusal.Line, 1)}, refusal.Message}
	}
	return err
}

func parse(name, text string) (*File, error) {
	if strings.Contains(text, "\r") {
		text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	}
	r := reader{file: &File{Name: name, arena: arenas.Get().(*arena)}, budget: aliasBudget}
	count := 0
	for above, doc := range documents(text) {
		if count++; count > maxDocuments+1 { // the first is empty when the file opens with ---
			return nil, Pos{name, above + 1, 1}.Errorf(
				"o arquivo passa do limite de %d documentos; divida-o",
				"the file is over the limit of %d documents; split it", maxDocuments)
		}
		if err := r.readDocument(doc, above); err != nil {
			return nil, err
		}
	}
	return r.file, nil
}

// Only returns the file's single document. An empty file gives a null node.
func (f *File) Only() (*Node, error) {
	switch len(f.Docs) {
	case 0:
		return &Node{Pos: Pos{File: f.Name, Line: 1, Column: 1}}, nil
	case 1:
		return f.Docs[0], nil
	}
	return nil, f.Docs[1].Pos.Errorf(
		"o arquivo deve ter um só documento; remova o --- acima",
		"the file must hold one document; remove the --- above")
}

// Load reads the file at path, which holds one document, into v. See [Node.Decode].
func Load(path string, v any) error {
	f, err := Read(path)
	if err != nil {
		return err
	}
	return f.Decode(v)
}

// Unmarshal is [Load] for a file's bytes in memory.
func Unmarshal(name string, data []byte, v any) error {
	f, err := Parse(name, data)
	if err != nil {
		return err
	}
	return f.Decode(v)
}

// Decode fills v from the file's single document. See [Node.Decode].
func (f *File) Decode(v any) error {
	doc, err := f.Only()
	if err != nil {
		return err
	}
	return doc.Decode(v)
}
