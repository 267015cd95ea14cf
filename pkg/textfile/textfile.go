// Package textfile reads users' text files and writes files atomically.
package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/lifecycle/pkg/i18n"
)

// Error says why a file's content was refused. It does not name the file.
type Error struct {
	Line    int // 0 when the fault is the whole file's
	Message i18n.Message
}

func (e *Error) Error() string { return e.Message.Error() }

// Read returns a file as UTF-8, refusing one of more than limit bytes.
// Its errors name the file; errors.As finds the *Error or *fs.PathError.
func Read(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()

	var size int64
	if info, err := file.Stat(); err == nil {
		size = info.Size()
	}
	text, err := read(file, size, limit)
	return text, named(path, err)
}

// ReadFrom is Read for a stream, such as standard input, known by name.
func ReadFrom(name string, r io.Reader, limit int64) ([]byte, error) {
	text, err := read(r, 0, limit)
	return text, named(name, err)
}

func read(r io.Reader, size, limit int64) ([]byte, error) {
	if size > limit {
		return nil, tooLarge(limit)
	}
	raw := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	if _, err := raw.ReadFrom(io.LimitReader(r, limit+1)); err != nil {
		return nil, err
	}
	if int64(raw.Len()) > limit {
		return nil, tooLarge(limit)
	}
	return Decode(raw.Bytes())
}

func tooLarge(limit int64) error {
	return &Error{Message: i18n.M(
		"o arquivo passa do limite de %s MiB; divida-o",
		"the file is over the limit of %s MiB; split it",
		i18n.Number(float64(limit)/(1<<20)))}
}

func named(name string, err error) error {
	if _, hasName := errors.AsType[*fs.PathError](err); hasName || err == nil {
		return err
	}
	if refusal, ok := errors.AsType[*Error](err); ok && refusal.Line > 0 {
		return fmt.Errorf("%s:%d: %w", name, refusal.Line, err)
	}
	return fmt.Errorf("%s: %w", name, err)
}

// Decode turns UTF-8, or UTF-16 with a byte order mark, into UTF-8 with no mark.
// Any other encoding would be a guess, so it is an *Error.
func Decode(raw []byte) ([]byte, error) {
	// The library's UTF-8 decoder would hide bad bytes behind a mark.
	text := bytes.TrimPrefix(raw, []byte("\uFEFF"))
	var err error
	valid := utf8.Valid(text)
	if !valid { // what is valid already needs no copy
		text, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), text)
		valid = utf8.Valid(text)
	}
	if err != nil || bytes.IndexByte(text, 0) >= 0 {
		return nil, &Error{Message: i18n.M(
			"o arquivo é binário, ou UTF-16 sem marca de ordem de bytes; salve-o como texto UTF-8",
			"the file is binary, or UTF-16 with no byte order mark; save it as UTF-8 text")}
	}
	if !valid {
		return nil, &Error{Line: firstInvalidLine(text), Message: i18n.M(
			"o arquivo não está em UTF-8 (talvez Windows-1252); salve-o como UTF-8",
			"the file is not UTF-8 (perhaps Windows-1252); save it as UTF-8")}
	}
	return text, nil
}

func firstInvalidLine(text []byte) int {
	number := 0
	for line := range bytes.Lines(text) {
		number++
		if !utf8.Valid(line) {
			break
		}
	}
	return number
}
