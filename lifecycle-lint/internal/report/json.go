package report

import (
	"bytes"
	"encoding/json"
	"io"

	"example.com/lifecycle/pkg/cmdline"
	"example.com/lifecycle/pkg/finding"
)

type jsonNote struct {
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
	Text string `json:"text"`
}

// JSON writes the report as one document.
func (a *Audit) JSON(w io.Writer) error {
	notes := make([]jsonNote, len(a.Notes))
	for i, note := range a.Notes {
		notes[i] = jsonNote{note.Pos.File, note.Pos.Line, note.Text.In(a.Lang)}
	}
	document := struct {
		Journeys    int             `json:"journeys_audited"`
		Summary     finding.Summary `json:"summary"`
		Findings    []struct{}      `json:"findings"`
		Ignored     int             `json:"ignored"`
		Accepted    int             `json:"accepted"`
		Notes       []jsonNote      `json:"notes"`
		Explanation string          `json:"explanation,omitempty"`
	}{len(a.Journeys), finding.Summarize(a.Findings), []struct{}{}, a.Ignored, a.Accepted, notes, a.Plan}
	return streamJSON(w, document, "findings", len(a.Findings), func(i int) any { return a.Findings[i].Record(a.Lang) })
}

// mostIndented is the longest list that a person might read. In a longer one each
// item takes a single line, which is smaller, and quicker to write and to search.
const mostIndented = 500

// streamJSON writes a document whose first list called key is empty, with n items
// in that list. They are encoded on all cores, and never all held at once.
func streamJSON(w io.Writer, document any, key string, n int, item func(i int) any) error {
	var frame bytes.Buffer
	if err := cmdline.WriteJSON(&frame, document); err != nil {
		return err
	}
	opening := []byte(`"` + key + `": [`)
	at := bytes.Index(frame.Bytes(), opening)
	indent := string(frame.Bytes()[bytes.LastIndexByte(frame.Bytes()[:at], '\n')+1 : at])
	if _, err := w.Write(frame.Next(at + len(opening))); err != nil {
		return err
	}
	inner := indent + "  "
	err := stream(w, n, func(out *bytes.Buffer, i int) {
		out.WriteString("\n" + inner)
		encoder := json.NewEncoder(out)
		encoder.SetEscapeHTML(false)
		if n <= mostIndented {
			encoder.SetIndent(inner, "  ")
		}
		if err := encoder.Encode(item(i)); err != nil {
			panic(err) // plain data always encodes
		}
		if i == n-1 {
			out.WriteString(indent)
		} else {
			out.Bytes()[out.Len()-1] = ',' // in place of the encoder's newline
		}
	})
	if err != nil {
		return err
	}
	_, err = frame.WriteTo(w)
	return err
}
