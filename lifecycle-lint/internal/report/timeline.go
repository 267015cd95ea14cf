package report

import (
	"bytes"
	"io"
	"math"
	"strconv"
	"strings"
	"time"

	"example.com/lifecycle/lifecycle-lint/internal/flow"
	"example.com/lifecycle/lifecycle-lint/internal/phrase"
	"example.com/lifecycle/lifecycle-lint/lint"
	"example.com/lifecycle/pkg/cmdline"
	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/journey"
)

// Timelines shows what one person receives from each of some journeys.
type Timelines struct {
	Journeys []*journey.Journey
	Config   lint.Config
	Lang     i18n.Lang
	Style    cmdline.Style
}

type timelineRecord struct {
	ID          string                  `json:"id"`
	File        string                  `json:"file"`
	Peak        *float64                `json:"peak_pressure"`
	UpperBound  bool                    `json:"peak_is_upper_bound"`
	LongestPath *float64                `json:"longest_path_hours"`
	HasLoop     bool                    `json:"has_loop"`
	Messages    map[journey.Channel]int `json:"messages"`
	Sends       []sendRecord            `json:"sends"`
	Continues   bool                    `json:"continues"`
}

type sendRecord struct {
	StepID  string          `json:"step_id"`
	Channel journey.Channel `json:"channel"`
	Hours   float64         `json:"hours"`
	AtLeast bool            `json:"at_least,omitempty"`
	Via     []string        `json:"via,omitempty"`
	InPeak  bool            `json:"in_peak,omitempty"`
	Resumes bool            `json:"after_repeats,omitempty"`
	Aside   bool            `json:"other_path,omitempty"`
}

func roundHours(hours float64) float64 { return math.Round(hours*1e4) / 1e4 }

// finite returns nil for a figure that is unbounded, which JSON cannot hold.
func finite(x float64) *float64 {
	if math.IsInf(x, 0) {
		return nil
	}
	return &x
}

// JSON writes the timelines as one document.
func (t *Timelines) JSON(w io.Writer) error {
	return streamJSON(w, map[string][]struct{}{"journeys": {}}, "journeys", len(t.Journeys), func(i int) any {
		j := t.Journeys[i]
		graph := flow.Build(j)
		timeline := graph.Walk().Timeline(t.Config.ChannelWeights)
		record := timelineRecord{
			ID: j.ID, File: j.Pos.File, Peak: finite(timeline.Pressure), UpperBound: timeline.UpperBound, HasLoop: graph.HasLoop(),
			Messages: map[journey.Channel]int{}, Sends: make([]sendRecord, len(timeline.Sends)), Continues: timeline.Continues,
		}
		if hours, fixed := graph.LongestPathHours(); fixed {
			record.LongestPath = new(roundHours(hours))
		}
		for i := range j.Steps {
			if step := &j.Steps[i]; step.Type == journey.Message {
				record.Messages[step.Channel]++
			}
		}
		for i, s := range timeline.Sends {
			record.Sends[i] = sendRecord{s.Step.ID, s.Step.Channel, roundHours(s.At.Hours()), s.AtLeast, s.Via, s.InPeak, s.Resumes, s.Aside}
		}
		return record
	})
}

// Text draws the timelines for a terminal.
func (t *Timelines) Text(w io.Writer) error {
	if err := stream(w, len(t.Journeys), func(out *bytes.Buffer, i int) { out.Write(t.draw(t.Journeys[i])) }); err != nil {
		return err
	}
	_, err := io.WriteString(w, t.Style.Dim(t.Lang.T(
		"● caminho com mais pressão   ┃ sua pior semana   ○ outros caminhos   ■ meio ponto de pressão",
		"● path with most pressure   ┃ its worst week   ○ other paths   ■ half a point of pressure"))+"\n")
	return err
}

func (t *Timelines) draw(j *journey.Journey) []byte {
	p, walk := &page{Style: t.Style}, flow.Build(j).Walk()
	timeline := walk.Timeline(t.Config.ChannelWeights)
	paint := p.Green
	if timeline.Pressure > t.Config.MaxJourneyPressure {
		paint = p.Red
	}
	if j.Name == "" {
		p.heading(j.ID, "")
	} else {
		p.heading(j.Name, j.ID)
	}
	p.line("  ", t.Lang.T("pressão de pico %s (limite %s) · %s", "peak pressure %s (limit %s) · %s",
		paint(phrase.Pressure(timeline.Pressure, timeline.UpperBound).In(t.Lang)), i18n.Number(t.Config.MaxJourneyPressure), length(walk)))
	p.line()
	t.drawStrip(p, timeline, paint)

	var rows [][]string
	for _, send := range timeline.Sends {
		if send.Resumes {
			rows = append(rows, []string{"", "", p.Dim("⋮"), "", p.Dim(t.Lang.T("mais repetições", "more repeats"))})
		}
		rows = append(rows, t.row(p, send, paint))
	}
	p.WriteString(cmdline.Table("", rows))
	switch {
	case rows == nil:
		p.line("  ", t.Lang.T("ninguém recebe mensagem alguma", "nobody gets any message"))
	case timeline.Continues:
		p.line("  ", t.Lang.T("… e continua se repetindo", "… and it goes on repeating"))
	}
	if len(j.Exits) > 0 {
		exits := make([]string, len(j.Exits))
		for i, exit := range j.Exits {
			exits[i] = phrase.Exit(exit).In(t.Lang)
		}
		p.line("  ", p.Dim(t.Lang.T("saídas: %s", "exits: %s", oneLine(strings.Join(exits, " · ")))))
	}
	p.line()
	return p.Bytes()
}

func length(walk *flow.Walk) i18n.Message {
	length, bounded := walk.Length()
	switch _, fixed := walk.LongestPathHours(); {
	case !bounded:
		return i18n.M("sem fim previsto", "no end in sight")
	case !fixed:
		return i18n.M("duração variável", "no fixed length")
	case length == 0:
		return i18n.M("sem esperas", "no delays")
	}
	return i18n.M("dura até %s", "lasts up to %s", phrase.Duration(length))
}

func (t *Timelines) row(p *page, send flow.Send, paintPeak func(string) string) []string {
	const longestBar = 12
	weight := flow.Weights(t.Config.ChannelWeights).Of(send.Step.Channel)
	rail, dot, bar := p.Dim("│"), "●", strings.Repeat("■", min(int(math.Round(2*weight)), longestBar))
	if send.InPeak {
		rail, bar = paintPeak("┃"), paintPeak(bar)
	}
	cells := []string{"", phrase.Day{At: send.At, AtLeast: send.AtLeast}.In(t.Lang), oneLine(phrase.Channel(send.Step.Channel)), bar, oneLine(send.Step.Label())}
	if send.Aside {
		dot, cells[1], cells[3], cells[4] = "○", p.Dim(cells[1]), "", p.Dim(cells[4])
	}
	cells[2] = rail + " " + dot + " " + cells[2]
	if len(send.Via) > 0 {
		cells[4] += " " + p.Dim(oneLine(phrase.Via(send.Via)))
	}
	return cells
}

// drawStrip draws a cell for each day, as tall as that day's pressure, with the weeks marked below.
func (t *Timelines) drawStrip(p *page, timeline flow.Timeline, paintPeak func(string) string) {
	weeks, last := (p.width()-10)/8, time.Duration(-1)
	load, inPeak := make([]float64, 7*weeks), make([]bool, 7*weeks)
	for _, send := range timeline.Sends {
		if send.Aside || send.AtLeast {
			continue
		}
		if send.Resumes {
			timeline.Continues = true
			break
		}
		last = send.At
		if day := int(send.At / journey.Day); day < len(load) {
			load[day] += flow.Weights(t.Config.ChannelWeights).Of(send.Step.Channel)
			inPeak[day] = inPeak[day] || send.InPeak
		}
	}
	if last < journey.Day {
		return
	}
	heights := []rune("·▁▂▃▄▅▆▇█")
	var strip, scale strings.Builder
	for week := range min(int(last/flow.Week)+1, weeks) {
		for day := 7 * week; day < 7*week+7; day++ {
			if day > int(last/journey.Day) && timeline.Continues {
				break
			}
			cell := string(heights[min(int(math.Ceil(2*load[day])), len(heights)-1)])
			if inPeak[day] {
				cell = paintPeak(cell)
			}
			strip.WriteString(cell)
		}
		strip.WriteByte(' ')
		mark := strconv.Itoa(7 * week)
		scale.WriteString(mark + strings.Repeat(" ", 8-len(mark)))
	}
	if int(last/flow.Week) >= weeks || timeline.Continues {
		strip.WriteString("…")
	}
	p.line("      ", strings.TrimSpace(strip.String()))
	p.line("  ", p.Dim(t.Lang.T("dia ", "day ")+strings.TrimSpace(scale.String())))
	p.line()
}
