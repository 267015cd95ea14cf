package cmdline

import (
	"encoding/json"
	"io"
	"os"
	"strings"
	"unicode"

	"github.com/fatih/color"
	"github.com/rivo/uniseg"
	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"example.com/lifecycle/pkg/lazy"
)

// WriteJSON prints value as one indented JSON document.
func WriteJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// IsTerminal reports whether a stream is a terminal that can redraw and colour.
func IsTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

// Style says how a report may be drawn. The zero value is plain text of unknown width.
type Style struct {
	Color bool
	Width int // the terminal's columns; 0 in a pipe or a file
}

// Styles returns the style that suits the command's standard output.
func Styles(c *cli.Context) Style {
	if !IsTerminal(c.App.Writer) {
		return Style{}
	}
	width, _, _ := term.GetSize(int(c.App.Writer.(*os.File).Fd()))
	return Style{Color: os.Getenv("NO_COLOR") == "" && !c.Bool("no-color"), Width: width}
}

// Bold marks a heading or the figure that matters.
func (s Style) Bold(text string) string { return s.paint(color.Bold, text) }

// Dim marks what may be skipped.
func (s Style) Dim(text string) string { return s.paint(color.Faint, text) }

// Red marks a failure.
func (s Style) Red(text string) string { return s.paint(color.FgRed, text) }

// Yellow marks a warning.
func (s Style) Yellow(text string) string { return s.paint(color.FgYellow, text) }

// Green marks what holds.
func (s Style) Green(text string) string { return s.paint(color.FgGreen, text) }

// Cyan marks a name or a note.
func (s Style) Cyan(text string) string { return s.paint(color.FgCyan, text) }

func (s Style) paint(attribute color.Attribute, text string) string {
	if !s.Color {
		return text
	}
	brush := color.New(attribute)
	brush.EnableColor()
	return brush.Sprint(text)
}

// Printable keeps text from a file, a model or a shopper from driving the
// terminal: control characters other than newline and tab become U+FFFD.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}

// OneLine is Printable for text that must not break a row either.
func OneLine(text string) string { return Printable(strings.Join(strings.Fields(text), " ")) }

var colorCodes = lazy.Regexp("\x1b\\[[0-9;]*m")

// Width returns the columns that text takes on a terminal, colour apart.
func Width(text string) int {
	if strings.Contains(text, "\x1b") {
		text = colorCodes().ReplaceAllString(text, "")
	}
	return uniseg.StringWidth(text)
}

// Table lays rows out in columns two spaces apart. align has an 'r' at each
// column that is set to the right, as in "lrr".
func Table(align string, rows [][]string) string {
	var widths []int
	for _, row := range rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], Width(cell))
		}
	}
	var table strings.Builder
	for _, row := range rows {
		var line strings.Builder
		for i, cell := range row {
			padding := strings.Repeat(" ", widths[i]-Width(cell))
			if i < len(align) && align[i] == 'r' {
				line.WriteString(padding + cell + "  ")
			} else {
				line.WriteString(cell + padding + "  ")
			}
		}
		table.WriteString(strings.TrimRight(line.String(), " ") + "\n")
	}
	return table.String()
}
