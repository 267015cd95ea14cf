package cmdline

import (
	"strings"

	"github.com/rivo/uniseg"
)

// Wrap breaks plain text between words so that its lines fit in width columns.
// A word that is wider than that is left whole.
func Wrap(text string, width int) string {
	var wrapped strings.Builder
	for line := range strings.Lines(text) {
		used := -1
		for i, word := range strings.Split(line, " ") {
			size := uniseg.StringWidth(word)
			if used += 1 + size; i > 0 && used > width {
				wrapped.WriteByte('\n')
				used = size
			} else if i > 0 {
				wrapped.WriteByte(' ')
			}
			wrapped.WriteString(word)
		}
	}
	return wrapped.String()
}
