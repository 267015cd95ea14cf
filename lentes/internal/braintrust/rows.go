package braintrust

import (
	"strconv"
	"time"

	"example.com/lifecycle/lentes/internal/agent"
	"example.com/lifecycle/lentes/internal/grade"
	"example.com/lifecycle/lentes/internal/runs"
	"example.com/lifecycle/lentes/internal/scenario"
)

// row is an event of a dataset, or a span of an experiment.
type row struct {
	ID       string `json:"id"`
	Input    any    `json:"input,omitempty"`
	Output   any    `json:"output,omitempty"`
	Expected any    `json:"expected,omitempty"`
	Error    string `json:"error,omitempty"`
	Scores   scores `json:"scores,omitempty"`
	Metadata any    `json:"metadata,omitempty"`

	Span       string     `json:"span_id,omitempty"`
	Root       string     `json:"root_span_id,omitempty"`
	Parents    []string   `json:"span_parents,omitempty"`
	Attributes attributes `json:"span_attributes,omitzero"`
	Metrics    metrics    `json:"metrics,omitzero"`
}

type attributes struct {
	Name string `json:"name"`
	Type string `json:"type"`
}

type metrics struct {
	Start      float64 `json:"start,omitempty"`
	End        float64 `json:"end,omitempty"`
	Prompt     int     `json:"prompt_tokens,omitempty"`
	Completion int     `json:"completion_tokens,omitempty"`
	Tokens     int     `json:"tokens,omitempty"`
}

// scores are 1 or 0. What was not decided has none: it is not a failure.
type scores map[string]int

func (s scores) set(name string, pass bool) {
	s[name] = 0
	if pass {
		s[name] = 1
	}
}

// humanScores have names of their own, since feedback merges into a row's scores.
func humanScores(labels []runs.Label) scores {
	s := scores{}
	for _, l := range labels {
		s.set("human_"+string(l.Criterion), l.Pass)
	}
	return s
}

// caseRow holds nothing of any one run: experiments are compared by input.
func caseRow(s scenario.Scenario) row {
	return row{
		ID: s.ID,
		Input: struct {
			Scenario string `json:"scenario"`
			Persona  string `json:"persona,omitempty"`
			Goal     string `json:"goal"`
		}{s.ID, s.Persona, s.Goal},
		Expected: struct {
			Must    []scenario.Event `json:"must,omitempty"`
			MustNot []scenario.Event `json:"must_not,omitempty"`
		}{s.Must, s.MustNot},
	}
}

type chatMessage struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

type traceDetails struct {
	Conversation string         `json:"conversation"`
	Trial        int            `json:"trial"`
	Gap          string         `json:"gap,omitempty"`
	Checks       []grade.Check  `json:"checks,omitempty"`
	Rulings      []grade.Ruling `json:"rulings,omitempty"`
}

// trace is a conversation's root span, with a span for each turn and, under
// it, each tool call. The root repeats the labels because a later insert
// replaces the row, feedback and all.
func trace(r runs.Record, labels []runs.Label) []row {
	root := caseRow(r.Case.Scenario)
	root.ID, root.Span, root.Root, root.Error = r.ID, r.ID, r.ID, r.Problem
	root.Attributes, root.Scores = attributes{r.Scenario, "eval"}, humanScores(labels)
	if r.Code == grade.Pass || r.Code == grade.Fail {
		root.Scores.set("codigo", r.Code == grade.Pass)
	}
	details := traceDetails{Conversation: r.ID, Trial: r.Trial, Gap: r.Gap(), Checks: r.Transcript.Checks}
	if r.Verdict != nil {
		details.Rulings = r.Verdict.Rulings
	}
	for _, ruling := range details.Rulings {
		root.Scores.set("juiz_"+string(ruling.Criterion), ruling.Pass)
	}
	root.Metadata = details

	var messages []chatMessage
	var spans []row
	turns := r.Transcript.Turns
	for i, t := range turns {
		messages = append(messages, chatMessage{"user", t.Message}, chatMessage{"assistant", t.Reply.Text})
		root.Output, root.Metrics = messages, between(turns[0].Start, t.End)
		// A broken conversation is held again on resume, which would orphan its spans.
		if r.Code != grade.Error {
			spans = append(spans, turnSpans(root, i+1, t)...)
		}
	}
	return append([]row{root}, spans...)
}

func turnSpans(root row, number int, t agent.Turn) []row {
	turn := root.child(number, attributes{"turn " + strconv.Itoa(number), "task"}, t.Start, t.End)
	turn.Input, turn.Output = t.Message, t.Reply
	turn.Metrics.Prompt, turn.Metrics.Completion, turn.Metrics.Tokens = t.Usage.Input, t.Usage.Output, t.Usage.Tokens()
	spans := []row{turn}
	for i, c := range t.Calls {
		call := turn.child(i+1, attributes{c.Tool, "tool"}, c.Start, c.End)
		call.Input, call.Output = c.Args, c.Result
		spans = append(spans, call)
	}
	return spans
}

func (parent row) child(number int, a attributes, start, end time.Time) row {
	id := parent.ID + "." + strconv.Itoa(number)
	return row{ID: id, Span: id, Root: parent.Root, Parents: []string{parent.Span}, Attributes: a, Metrics: between(start, end)}
}

func between(start, end time.Time) metrics {
	if start.IsZero() { // an imported conversation has no times
		return metrics{}
	}
	return metrics{Start: float64(start.UnixMicro()) / 1e6, End: float64(end.UnixMicro()) / 1e6}
}
