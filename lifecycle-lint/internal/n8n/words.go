package n8n

import (
	"slices"
	"strings"

	"example.com/lifecycle/pkg/textfile"
)

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// named reports whether the node's name has one of the words.
func (n *node) named(words ...string) bool { return hasAny(n.words(), words...) }

func (n *node) words() []string {
	if n.nameWords == nil {
		n.nameWords = textfile.Words(n.name)
	}
	return n.nameWords
}

// hasAny ignores a plural's s, and the number that n8n adds to a copy's name.
func hasAny(have []string, want ...string) bool {
	return slices.ContainsFunc(have, func(word string) bool {
		word = strings.TrimRight(word, "0123456789")
		return slices.Contains(want, word) || slices.Contains(want, strings.TrimSuffix(word, "s"))
	})
}
