package render

import (
	"encoding/json"
	"io"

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
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(board)
}
