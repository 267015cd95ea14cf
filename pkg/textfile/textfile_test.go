package textfile_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/lifecycle/pkg/textfile"
)

func TestReadDecodesOrNamesTheCause(t *testing.T) {
	for name, c := range map[string]struct{ raw, want string }{
		"plain":            {"ação", "ação"},
		"UTF-8 mark":       {"\xef\xbb\xbfação", "ação"},
		"UTF-16 LE":        {"\xff\xfea\x00\xe7\x00", "aç"},
		"UTF-16 BE":        {"\xfe\xff\x00a\x00\xe7", "aç"},
		"Latin-1":          {"ok\na\xe7\xe3o", "in:2: the file is not UTF-8"},
		"Latin-1 and mark": {"\xef\xbb\xbfa\xe7", "in:1: the file is not UTF-8"},
		"UTF-16, no mark":  {"a\x00b\x00", "in: the file is binary"},
		"too large":        {strings.Repeat("x", 1<<20+1), "in: the file is over the limit of 1 MiB"},
	} {
		text, err := textfile.ReadFrom("in", strings.NewReader(c.raw), 1<<20)
		if err == nil && string(text) != c.want || err != nil && !strings.HasPrefix(err.Error(), c.want) {
			t.Errorf("%s: got %.20q, %v; want %q", name, text, err, c.want)
		}
	}
}

func TestAFailedWriteKeepsTheOldFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "file")
	if err := textfile.Write(path, []byte("old")); err != nil {
		t.Fatal(err)
	}
	failure := errors.New("disk full")
	err := textfile.WriteFunc(path, func(w io.Writer) error {
		_, _ = w.Write(make([]byte, 1<<20))
		return failure
	})
	text, _ := textfile.Read(path, 100)
	left, _ := os.ReadDir(filepath.Dir(path))
	if !errors.Is(err, failure) || string(text) != "old" || len(left) != 1 {
		t.Errorf("error %v, content %q, folder %v", err, text, left)
	}
}

func TestWriteKeepsAPrivateFilePrivate(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	if err := errors.Join(os.WriteFile(path, nil, 0o600), textfile.Write(path, []byte("x"))); err != nil {
		t.Fatal(err)
	}
	if info, _ := os.Stat(path); info.Mode().Perm() != 0o600 {
		t.Errorf("mode is %v", info.Mode())
	}
}

func TestWords(t *testing.T) {
	if got := strings.Join(textfile.Words("Régua_de AÇÃO, d30!"), " "); got != "regua de acao d30" {
		t.Error(got)
	}
}
