package yamldoc_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"

	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/yamldoc"
)

func parse(t testing.TB, text string) *yamldoc.File {
	t.Helper()
	f, err := yamldoc.Parse("f.yaml", []byte(text))
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return f
}

func numbered(n int, format string) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, format, i)
	}
	return b.String()
}

func utf16LE(text string) string {
	out := []byte{0xff, 0xfe}
	for _, u := range utf16.Encode([]rune(text)) {
		out = append(out, byte(u), byte(u>>8))
	}
	return string(out)
}

func TestValues(t *testing.T) {
	for text, want := range map[string]string{
		"":                                         `[]`,
		"# only a comment\n":                       `[]`,
		"\ufeffa: 1":                               `[{"a":1}]`,
		utf16LE("a: ação"):                         `[{"a":"ação"}]`,
		"a: \"x\r\n  y\"\r\n":                      `[{"a":"x y"}]`,
		"a: 1\n---\n---\n# c\n---\nb: 2":           `[{"a":1},{"b":2}]`,
		"%YAML 1.2\n---\na: 1\n...\nb: 2\n...":     `[{"a":1},{"b":2}]`,
		"a: |\n  ---\n  x\ty\n--- # c\nb: ~":       `[{"a":"---\nx\ty\n"},{"b":null}]`,
		"a: | # c\n  x\ty\n":                       `[{"a":"x\ty\n"}]`,
		"a: >-\n  x\n  y\nb: |\nc: ''":             `[{"a":"x y","b":"","c":""}]`,
		"[01310100, +5511999990000, '1', yes]":     `[["01310100","+5511999990000","1","yes"]]`,
		"a:\t1\nb: x\t# c":                         `[{"a":1,"b":"x"}]`,
		"a: {b: 1}\na.b: 2":                        `[{"a":{"b":1},"a.b":2}]`,
		"- &p {a: 1, b: 1}\n- {a: 2, <<: *p}":      `[[{"a":1,"b":1},{"a":2,"b":1}]]`,
		"- &p {a: 1}\n- &q {a: 2}\n- <<: [*q, *p]": `[[{"a":1},{"a":2},{"a":2}]]`,
		"a: {b: one\n  two, c: [x\n\n  y]}":        `[{"a":{"b":"one two","c":["x\ny"]}}]`,
		"a: &k b\n*k : c":                          `[{"a":"b","b":"c"}]`,
		"a:\n- b:\n  - c\n  d:\n-\ne: 1":           `[{"a":[{"b":["c"],"d":null},null],"e":1}]`,
		"a: Tudo bem? Sim! #1\nb: x?y":             `[{"a":"Tudo bem? Sim!","b":"x?y"}]`,
		"a: Oi, {{nome}} [1]\nb: 10:30":            `[{"a":"Oi, {{nome}} [1]","b":"10:30"}]`,
		"a: x\n  y\nb: 1":                          `[{"a":"x y","b":1}]`,
	} {
		docs := []any{}
		for _, doc := range parse(t, text).Docs {
			docs = append(docs, doc.Any())
		}
		if got, _ := json.Marshal(docs); string(got) != want {
			t.Errorf("%q\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestPositions(t *testing.T) {
	f := parse(t, "x: 1\r\n---\r\n# top\r\nação: é   \r\nl:\r\n  - k: v  # side\r\n  - [ab  , cd]\r\n  - ef   \r\nt: |\r\n  # text\r\n# end\r\n")
	doc := f.Docs[1]
	items := doc.Get("l").Items
	got := fmt.Sprint(doc.Pos, doc.Pairs[1].Pos, doc.Get("ação").Pos, items[0].Pos, items[0].Get("k").Pos,
		items[1].Items[0].Pos, items[1].Items[1].Pos, items[2].Pos, doc.Get("t").Pos)
	if want := "4:1 5:1 4:7 6:5 6:8 7:6 7:12 8:5 9:4"; strings.ReplaceAll(got, "f.yaml:", "") != want {
		t.Errorf("got %s, want %s", got, want)
	}
	want := []yamldoc.Comment{
		{Pos: yamldoc.Pos{File: "f.yaml", Line: 3, Column: 1}, Text: "top"},
		{Pos: yamldoc.Pos{File: "f.yaml", Line: 6, Column: 11}, Text: "side", Trailing: true},
		{Pos: yamldoc.Pos{File: "f.yaml", Line: 11, Column: 1}, Text: "end"},
	}
	if diff := cmp.Diff(want, f.Comments); diff != "" {
		t.Error(diff)
	}
}

func TestRefusals(t *testing.T) {
	bomb := "a0: &a0 [x, x, x]\n"
	for i := 1; i < 12; i++ {
		bomb += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 9))
	}
	tower := "a0: &a0 x\n"
	for i := 1; i < 70; i++ {
		tower += fmt.Sprintf("a%d: &a%[1]d [*a%d]\n", i, i-1)
	}
	for _, c := range []struct{ text, want string }{
		{"a: 1\nb: a\xe7\xe3o", "f.yaml:2:1: the file is not UTF-8"},
		{"a\x00:\x00", "binary"},
		{strings.Repeat(" ", yamldoc.MaxBytes+1), "8 MiB"},
		{"a: 1\n---\nb: 1\nb: 2", `f.yaml:4:1: the key "b" is already on line 3`},
		{"a: x\ty", "holds a tab"},
		{"a: \"x\ty\"\nb: 1", "tab"},
		{"a:\n\tb: 1", "f.yaml:2:1: invalid YAML: there is a tab"},
		{"a: \"open\nb: 1", "f.yaml:1:4: invalid YAML: a quote is opened"},
		{"a: Olá: mundo", "unexpected colon"},
		{"a: [1, 2\nb: 1", "closing ]"},
		{"a: {{nome}}", "quotes"},
		{"a: @ana", "goes in quotes"},
		{"a: 1\n  b: 2", "indentation"},
		{"v: !x a", "tags"},
		{"a: &base 1\nb: *bsae", "did you mean *base?"},
		{"&a [*a]", "no anchor &a"},
		{"a: &a 1\n<<: *a", "expected key: value pairs"},
		{bomb, "aliases expand"},
		{"a: &a " + strings.Repeat("x", 1<<18) + "\nb: [" + strings.Repeat("*a,", 500) + "]", "aliases expand"},
		{tower, "64 levels"},
		{strings.Repeat("[", 100_000), "f.yaml:1:65: there are more than 64 levels"},
		{strings.Repeat("- ", 20_000) + "x", "64 levels"},
		{"[" + strings.Repeat("a,", 1<<20) + "]", "tokens"},
		{strings.Repeat("{"+strings.Repeat("k", 250)+": ", 60) + "[" + strings.Repeat("a,", 5000), "keys this long"},
		{strings.Repeat("---\n", 50_001), "50,000 documents"},
		{strings.Repeat("k", 20_000) + ": [1]", "longer than 256"},
		{numbered(1001, "k%d:\n- a: 1\n"), "f.yaml:2001:1: there are more than 1,000 keys"},
		{"{" + numbered(1001, "k%d: [1],") + "}", "1,000 keys"},
	} {
		_, err := yamldoc.Parse("f.yaml", []byte(c.text))
		refusal, ok := errors.AsType[*yamldoc.Error](err)
		if !ok || !strings.Contains(err.Error(), c.want) || refusal.In(i18n.PT) == refusal.In(i18n.EN) {
			t.Errorf("%.40q: got %v, want %q in two languages", c.text, err, c.want)
		}
	}
}

func TestAtTheLimits(t *testing.T) {
	parse(t, strings.Repeat("[", yamldoc.MaxDepth)+strings.Repeat("]", yamldoc.MaxDepth))
	parse(t, numbered(yamldoc.MaxKeys, "k%d: {a: 1}\n"))
	parse(t, numbered(3*yamldoc.MaxKeys, "- a: %d\n  b: 1\n"))
}

func FuzzParse(f *testing.F) {
	f.Add("a: &a {b: [1, 'x']}\n---\n- <<: *a # c\n  t: |\n    x\n")
	f.Fuzz(func(t *testing.T, text string) {
		file, err := yamldoc.Parse("f.yaml", []byte(text))
		if err != nil {
			if _, ok := errors.AsType[*yamldoc.Error](err); !ok {
				t.Fatalf("error with no position: %v", err)
			}
			return
		}
		for _, doc := range file.Docs {
			if _, err := json.Marshal(doc.Any()); err != nil || doc.Pos.Line < 1 {
				t.Fatalf("document at %v: %v", doc.Pos, err)
			}
		}
	})
}

func BenchmarkParse(b *testing.B) {
	for _, n := range []int{25, 10_000} {
		text := []byte("cases:\n" + numbered(n, "  - id: caso_%d\n    entrada: ultimo_login > 60 dias e plano mensal\n"))
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := yamldoc.Parse("f.yaml", text); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func TestAColonInsideTextIsNoKey(t *testing.T) {
	var got map[string]map[string][]any
	text := "a: {b: [x, journey:welcome, 09:30:00, http://c:80, 1:true, k: v, {n: [p:q]}]}"
	if err := yamldoc.Unmarshal("f", []byte(text), &got); err != nil {
		t.Fatal(err)
	}
	const want = "[x journey:welcome 09:30:00 http://c:80 1:true map[k:v] map[n:[p:q]]]"
	if fmt.Sprint(got["a"]["b"]) != want {
		t.Errorf("got %v, want %s", got["a"]["b"], want)
	}
}
