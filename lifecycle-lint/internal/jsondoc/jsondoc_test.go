package jsondoc_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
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
		if v := items[i].Get("ação"); v.Pos().String() != want[i] || v.Text() != fmt.Sprint(`é"`, i) {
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

// Whatever is written, and however it is spaced, the values are encoding/json's.
func TestAgreesWithTheStandardLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	texts := []string{"", `\`, `"`, `\"`, `\\`, "}]", "a, b: c", "é\n<", "😀"}
	var invent func(depth int) any
	invent = func(depth int) any {
		list, object := []any{}, map[string]any{}
		for range random.IntN(depth + 1) {
			list, object[texts[random.IntN(len(texts))]] = append(list, invent(depth-1)), invent(depth-1)
		}
		return []any{list, object, list, object, texts[random.IntN(len(texts))], -1.5e30, true, nil}[random.IntN(8)]
	}
	for range 300 {
		want := invent(4)
		text, _ := json.Marshal(want)
		if indent := []string{"", "\t", " \r", "     "}[random.IntN(4)]; indent != "" {
			text, _ = json.MarshalIndent(want, "", indent)
		}
		root, err := jsondoc.Parse("f", string(text))
		if err != nil || !reflect.DeepEqual(decode(root), want) {
			t.Fatalf("got %v, %v from %s", decode(root), err, text)
		}
		root.Release()
	}
}

func decode(v jsondoc.Value) any {
	list, object := []any{}, map[string]any{}
	for _, item := range v.Items() {
		list = append(list, decode(item))
	}
	for key, value := range v.Members() {
		object[key] = decode(value)
	}
	number, isNumber := v.Number()
	switch {
	case v.IsArray():
		return list
	case v.IsObject():
		return object
	case v.IsNull():
		return nil
	case isNumber:
		return number
	case v.Bool(false):
		return true
	}
	return v.Text()
}
