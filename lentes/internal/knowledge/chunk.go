package knowledge

import (
	"cmp"
	"strings"
	"unicode/utf8"
)

// maxPassageBytes is about 750 tokens: a whole policy section or abstract, and
// well within any embedding model's input.
const maxPassageBytes = 3000

// maxHeadingBytes bounds what is repeated on each passage of a section.
const maxHeadingBytes = 400

// outline builds a source's passages as its headings and text go by.
type outline struct {
	source   Source
	headings [6]string
	// bare is set while the latest heading has no text under it.
	bare int
}

func (o *outline) heading(level int, text string) {
	whole := strings.Join(strings.Fields(text), " ")
	if whole == "" {
		return
	}
	if level <= o.bare {
		o.finish()
	}
	text = cutAtRune(whole, maxHeadingBytes)
	o.source.Title = cmp.Or(o.source.Title, text)
	o.headings[level-1] = text
	clear(o.headings[level:])
	o.bare = level
	if text != whole {
		o.text(whole)
	}
}

func (o *outline) text(text string) {
	var path []string
	for _, heading := range o.headings {
		if heading != "" {
			path = append(path, heading)
		}
	}
	for _, piece := range split(text) {
		o.source.Passages = append(o.source.Passages, Passage{Heading: strings.Join(path, " › "), Text: piece})
		o.bare = 0
	}
}

// finish keeps a heading that stands alone, such as "Free shipping over $50".
func (o *outline) finish() Source {
	if o.bare > 0 {
		o.text(o.headings[o.bare-1])
	}
	return o.source
}

// split cuts a long text into pieces of like size, at the largest seam near each cut.
func split(text string) (pieces []string) {
	for text = strings.TrimSpace(text); text != ""; {
		piece := text
		if len(text) > maxPassageBytes {
			even := len(text) / (len(text)/maxPassageBytes + 1)
			piece = cutAtSeam(cutAtRune(text, min(even+even/4, maxPassageBytes)))
		}
		pieces = append(pieces, strings.TrimSpace(piece))
		text = strings.TrimSpace(text[len(piece):])
	}
	return pieces
}

func cutAtSeam(text string) string {
	for _, seam := range []string{"\n\n", ".\n", ". ", "\n", " "} {
		if at := strings.LastIndex(text, seam); at > len(text)/2 {
			return text[:at+len(seam)]
		}
	}
	return text
}

func cutAtRune(text string, size int) string {
	if len(text) <= size {
		return text
	}
	for back := 0; back < utf8.UTFMax-1 && !utf8.RuneStart(text[size]); back++ {
		size--
	}
	return text[:size]
}

func unixLines(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// Text makes a source of plain text.
func Text(id, title, text string) Source {
	o := outline{source: Source{ID: id}}
	o.heading(1, title)
	o.text(unixLines(text))
	return o.finish()
}
