package jsondoc_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"example.com/lifecycle/lifecycle-lint/internal/jsondoc"
)

// Positions are worked out from the last one asked for, so ask in any order.
func TestPositionsMatchACountFromTheTop(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var want []string
	text := "\n["
	for i := range 200 {
		text += []string{"", " ", "\n", "\r\n\t"}[random.IntN(4)] + `{"ação":`
		want = append(want, fmt.Sprintf("f:%d:%d", 1+strings.Count(text, "\n"), utf8.RuneCountInString(text[strings.LastIndex(text, "\n"):])))
		text += fmt.Sprintf(`"é\"%d"},`, i)
	}
	root, err := jsondoc.Parse("f", text+"0]\n")
	if err != nil {
		t.Fatal(err)
	}
	items := root.Items()
	for _, i := range random.Perm(len(want)) {
		if v := items[i].Object().Get("ação"); v.Pos().String() != want[i] || v.Text() != fmt.Sprint(`é"`, i) {
			t.Fatalf("item %d: %q at %s, want %s", i, v.Text(), v.Pos(), want[i])
		}
	}
}

func TestLooseShapes(t *testing.T) {
	root, err := jsondoc.Parse("f", `{"n":1,"n":"2.5","on":"false","list":{}}`)
	if err != nil {
		t.Fatal(err)
	}
	n, _ := root.Get("n").Number()
	if got := fmt.Sprint(n, root.Get("on").Bool(true), root.Get("list").Items(), root.Get("no").Get("such").Or("x")); got != "2.5 false []x" {
		t.Errorf("got %s", got)
	}
}
