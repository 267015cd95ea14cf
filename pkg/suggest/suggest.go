// Package suggest finds what a mistyped name was meant to be.
package suggest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"example.com/lifecycle/pkg/textfile"
)

// Nearest returns the known name closest to typed, ignoring case and accents.
// It returns false when none is close enough to be a slip of the hand.
func Nearest(typed string, known []string) (string, bool) {
	typed = textfile.Fold(typed)
	// Longer names earn more edits, and very short ones fewer.
	limit := min(max(2, len(typed)/3), (len(typed)+1)/2, len(typed)-1)
	best, bestDistance := "", limit+1
	for _, name := range known {
		folded := textfile.Fold(name)
		if len(typed) > len(folded)+limit {
			continue
		}
		distance := levenshtein.ComputeDistance(typed, folded)
		if distance == 2 && slices.Equal(letters(typed), letters(folded)) {
			distance = 1 // a swap is one slip
		}
		if len(typed) >= 4 && strings.HasPrefix(folded, typed) {
			distance = min(distance, limit)
		}
		if distance < bestDistance {
			best, bestDistance = name, distance
		}
	}
	return best, best != ""
}

func letters(name string) []rune { return slices.Sorted(slices.Values([]rune(name))) }

// Hint ends an English error: `; did you mean "x"?`, else a short list of the
// known names, else nothing.
func Hint(typed string, known []string) string {
	if name, ok := Nearest(typed, known); ok {
		return fmt.Sprintf("; did you mean %q?", name)
	}
	const longestUsefulList = 24
	if len(known) == 0 || len(known) > longestUsefulList {
		return ""
	}
	return "; use one of: " + strings.Join(known, ", ")
}
