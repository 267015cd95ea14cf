package knowledge_test

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"example.com/lifecycle/lentes/internal/knowledge"
)

func writeFiles(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, content := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func outlineOf(sources []knowledge.Source) (lines []string) {
	for _, source := range sources {
		for _, passage := range source.Passages {
			lines = append(lines, source.ID+" ["+passage.Heading+"] "+passage.Text)
		}
	}
	return lines
}

func TestFilesAreCutAlongTheirStructure(t *testing.T) {
	writeFiles(t, map[string]string{
		"help/a.MD": "\uFEFF---\r\ntitle: \"Trocas\"\r\n---\r\nIntro<!-- margem\r\n# de 40% -->\r\n\r\n## Prazo ##\r\n30 dias\r\n```\r\n# code\r\n```\r\n" +
			"## Frete grátis\r\nCusto\r\n-----\r\nZero",
		"help/b.html": `<title>Ignored</title><header>Menu</header><nav>Home</nav><ul role="navigation"><li>Cart</ul><h1>Sizes<script>x()</script></h1>
			<p>Fits <b>small</b>
			&amp; snug</p><table><tr><th>Size</th> <th>cm</th></tr><tr><td>M</td><td>98</td></tr></table>
			<details><summary>Wash?</summary>Cold</details><footer>Cookies</footer>`,
		"help/c.jsonl":   `{"_id": 7, "title": "Pix", "text": "Aceito"}` + "\r\n\r\n" + `{"_id": "x", "title": "Só título", "text": ""}`,
		"help/d.txt":     "# not a heading\r\nplain",
		"help/e.pdf":     "%PDF",
		"help/f.md":      "\n",
		"help/.git/g.md": "hidden",
	})
	sources, skipped, err := knowledge.ReadPath("./help/")
	want := []string{
		"help/a.MD [Trocas] Intro",
		"help/a.MD [Trocas › Prazo] 30 dias\n```\n# code\n```",
		"help/a.MD [Trocas › Frete grátis] Frete grátis",
		"help/a.MD [Trocas › Custo] Zero",
		"help/b.html [Sizes] Fits small & snug\nSize | cm\nM | 98",
		"help/b.html [Sizes › Wash?] Cold",
		"7 [Pix] Aceito",
		"x [Só título] Só título",
		"help/d.txt [] # not a heading\nplain",
	}
	if diff := cmp.Diff(want, outlineOf(sources)); err != nil || diff != "" || len(skipped) != 2 {
		t.Errorf("skipped %v: %v\n%s", skipped, err, diff)
	}
}

func TestBadFilesNameTheLineAndCause(t *testing.T) {
	const good = `{"_id": "a", "text": "x"}` + "\n"
	for _, c := range []struct{ name, content, want string }{
		{"a.jsonl", good + good, `a.jsonl:2: _id "a" is taken on line 1`},
		{"a.jsonl", good + `{"_id": "b", "body": "x"}`, "a.jsonl:2: there is no text"},
		{"a.jsonl", `{"text": "x"}`, "a.jsonl:1: there is no _id"},
		{"a.jsonl", `{"_id": "b", "text": ["x"]}`, "a.jsonl:1: text is a JSON array"},
		{"a.jsonl", good + `{"_id": "b", "te`, "a.jsonl:2: unexpected end"},
		{"a.md", "ok\ndevolu\xe7\xe3o", "a.md:2: the file is not UTF-8"},
		{"a.md", " \n", "a.md: there is no text"},
		{"a.pdf", "%PDF", "cannot read a .pdf file"},
	} {
		writeFiles(t, map[string]string{c.name: c.content})
		if _, _, err := knowledge.ReadPath(c.name); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestSplittingLosesNoText(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	parts := []string{"ação", "🙂", "x", " ", ". ", "\n", "\n\n"}
	squeeze := func(text string) string { return strings.Join(strings.Fields(text), "") }
	for range 60 {
		var text, joined strings.Builder
		kinds := 1 + random.IntN(len(parts))
		for range random.IntN(9000) {
			text.WriteString(parts[random.IntN(kinds)])
		}
		for _, passage := range knowledge.Text("id", "", text.String()).Passages {
			if len(passage.Text) > 4000 || passage.Text == "" || !utf8.ValidString(passage.Text) {
				t.Fatalf("a bad passage of %d bytes", len(passage.Text))
			}
			joined.WriteString(passage.Text)
		}
		if squeeze(joined.String()) != squeeze(text.String()) {
			t.Fatal("the passages do not add up to the text")
		}
	}
}
