package doctest

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestParse(t *testing.T) {
	page := strings.ReplaceAll(`Text.
~~~yaml file=a/b.yaml
id: x
~~~
~~~sh
$ not run
~~~
~~~console
$ audit \
  a  # exit 1
1 error
$ true
~~~
`, "~", "`")
	want := []step{
		{line: 2, file: "a/b.yaml", text: "id: x\n"},
		{line: 9, command: "audit \\\n  a  # exit 1", text: "1 error\n", exit: 1},
		{line: 12, command: "true"},
	}
	if diff := cmp.Diff(want, parse(page), cmp.AllowUnexported(step{})); diff != "" {
		t.Error(diff)
	}
}

func TestMatches(t *testing.T) {
	for _, c := range []struct {
		shown, output string
		want          bool
	}{
		{"a\nb\n", "\na  \nb\n\n", true},
		{"a\n", "a\nb\n", false},
		{"b\n", "a\nb\n", false},
		{"a\n...\nd\n", "a\nb\nc\nd\n", true},
		{"a\n...\nd\n", "a\nd\n", true},
		{"...\nb\n", "ab\n", false},
		{"took ... s\n", "took 1.5 s\n", true},
		{"a...d\n", "a\nd\n", false},
		{"1.5\n", "105\n", false},
	} {
		if got := matches(c.shown, c.output); got != c.want {
			t.Errorf("matches(%q, %q) = %v", c.shown, c.output, got)
		}
	}
}
