package render

import (
	"bufio"
	"cmp"
	"encoding/json"
	"io"
	"strings"

	"example.com/lifecycle/lentes/internal/scoreboard"
	"example.com/lifecycle/pkg/cmdline"
)

// JSON prints a board, indented while it is small enough for a person to read.
// Past that, indenting would take longer than the scoring.
func JSON(w io.Writer, board *scoreboard.Board) error {
	const mostIndented = 1000
	cases := 0
	for _, l := range board.Lenses {
		cases += len(l.Versions) * len(l.Versions[0].Cases)
	}
	if cases <= mostIndented {
		return cmdline.WriteJSON(w, board)
	}
	return streamJSON(w, board)
}

// streamJSON writes the cases one at a time into an outline of the board, since
// an encoder holds all that it is given in memory.
func streamJSON(w io.Writer, board *scoreboard.Board) error {
	outline := scoreboard.Board{Status: board.Status}
	var lists [][]scoreboard.Case
	for _, l := range board.Lenses {
		bare := *l
		bare.Versions = nil
		for _, v := range l.Versions {
			version := *v
			version.Cases = nil
			bare.Versions, lists = append(bare.Versions, &version), append(lists, v.Cases)
		}
		outline.Lenses = append(outline.Lenses, &bare)
	}
	text, err := json.Marshal(outline)
	if err != nil {
		return err
	}
	// Inside a string, these quotes would be escaped.
	pieces := strings.Split(string(text), `"cases":null`)
	out := bufio.NewWriter(w) // it keeps the first error for Flush
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	for i, cases := range lists {
		_, _ = out.WriteString(pieces[i] + `"cases":[`)
		for j := range cases {
			if j > 0 {
				_ = out.WriteByte(',')
			}
			err = cmp.Or(err, encoder.Encode(&cases[j]))
		}
		_ = out.WriteByte(']')
	}
	_, _ = out.WriteString(pieces[len(lists)] + "\n")
	return cmp.Or(err, out.Flush())
}
