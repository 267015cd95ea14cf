package check

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// countItems counts a JSON array, or the top-level items of a list in text.
func countItems(text string) int {
	body, fenced := Unfence(text)
	if isJSON(body) {
		return countJSON([]byte(body))
	}
	if fenced {
		text = body
	}
	// A dash or an emoji also opens a signature or a greeting, so those count only
	// when there are several, and no other list.
	var items []marker
	var lists numbering
	inCode, faint := false, 0
	for line := range strings.SplitSeq(text, "\n") {
		line = strings.TrimPrefix(line, "> ")
		first, _ := utf8.DecodeRuneInString(line)
		if strings.HasPrefix(strings.TrimSpace(line), "```") {
			inCode = !inCode
		}
		switch m, ok := lists.next(line); {
		case inCode:
		case ok && first != '—' && m.style != nested:
			items = append(items, m)
		case ok && first == '—', unicode.Is(unicode.So, first) && strings.ContainsFunc(line, isWordRune):
			faint++
		}
	}
	switch {
	case len(items) > 0:
		return len(topLevel(items))
	case faint > 1:
		return faint
	}
	return 0
}

// countJSON also takes an object that only wraps an array, as JSON mode demands.
func countJSON(text []byte) int {
	var object map[string]json.RawMessage
	if json.Unmarshal(text, &object) == nil && len(object) == 1 {
		for _, only := range object {
			text = only
		}
	}
	var array []json.RawMessage
	_ = json.Unmarshal(text, &array) // anything else has no items
	return len(array)
}

func topLevel(items []marker) []marker {
	margin := slices.MinFunc(items, func(a, b marker) int { return cmp.Compare(a.indent, b.indent) }).indent
	items = slices.DeleteFunc(items, func(m marker) bool { return m.indent > margin+1 })

	// Models often leave sub-items unindented. They show by sitting between the
	// first and second items of a numbered list.
	first := items[0]
	sibling := func(m marker) bool {
		return m.style == first.style && m.label == first.label && m.heading == first.heading
	}
	if first.style != bulleted && slices.IndexFunc(items[1:], sibling) > 0 {
		items = slices.DeleteFunc(items, func(m marker) bool { return !sibling(m) })
	}
	return items
}
