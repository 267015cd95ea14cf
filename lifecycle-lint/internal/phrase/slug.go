package phrase

import (
	"strings"

	"example.com/lifecycle/pkg/textfile"
)

// Slug joins a flow's name and id into text that is fit for a file's name.
func Slug(name, id string) string {
	const longest = 48
	var parts []string
	length := 0
	for _, word := range textfile.Words(name) {
		if length += len(word) + 1; length > longest {
			break
		}
		parts = append(parts, word)
	}
	// Ids differ by letter case, so theirs is kept.
	id = strings.Map(func(r rune) rune {
		if r >= '0' && r <= '9' || r >= 'A' && r <= 'Z' || r >= 'a' && r <= 'z' {
			return r
		}
		return -1
	}, id)
	if id != "" {
		parts = append(parts, id[:min(len(id), longest)])
	}
	return strings.Join(parts, "-")
}
