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
	err := stream(w, n, func(i int) []byte {
		out := bytes.NewBufferString("\n" + indent + "  ")
		encoder := json.NewEncoder(out)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent(indent+"  ", "  ")
		if err := encoder.Encode(item(i)); err != nil {
			panic(err) // plain data always encodes
		}
		if i == n-1 {
			return append(out.Bytes(), indent...)
		}
		return append(bytes.TrimSuffix(out.Bytes(), []byte("\n")), ',')
	})
	if err != nil {
		return err
	}
	_, err = frame.WriteTo(w)
	return err
}
