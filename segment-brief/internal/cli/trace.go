package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/urfave/cli/v2"

	"example.com/lifecycle/pkg/cmdline"
	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/textfile"
	"example.com/lifecycle/segment-brief/internal/ask"
	"example.com/lifecycle/segment-brief/internal/brief"
	"example.com/lifecycle/segment-brief/internal/router"
	"example.com/lifecycle/segment-brief/internal/tools"
	"example.com/lifecycle/segment-brief/internal/warehouse"
)

// trace prints a run as it happens.
type trace struct {
	i18n.Lang
	cmdline.Style
	run       *ask.Run
	out, errs io.Writer
	progress  *cmdline.Progress
}

func newTrace(c *cli.Context, run *ask.Run) *trace {
	t := &trace{Lang: run.Lang, Style: cmdline.Styles(c), run: run, out: c.App.Writer, errs: c.App.ErrWriter}
	if cmdline.Format(c) == "json" {
		t.out = io.Discard
	}
	run.OnScan, run.OnCall = t.scanned, t.called
	run.OnProgress = func(share float64) {
		if share == 0 {
			t.wait(t.T("varrendo coortes", "scanning cohorts"), 100)
		}
		t.progress.Set(int(100 * share))
	}
	return t
}

// wait shows progress until the next line is printed.
func (t *trace) wait(label string, total int) {
	t.pause()
	t.progress = cmdline.StartProgress(t.errs, label, total)
}

func (t *trace) pause() { t.progress.Stop() }

// line prints text from the data or a model safely, in a style.
func (t *trace) line(style func(string) string, text string) {
	t.pause()
	fmt.Fprintln(t.out, style(cmdline.Printable(text)))
}

func plain(text string) string { return text }

func routeLine(l i18n.Lang, route router.Route) string {
	names := make([]string, len(route.Tools))
	for i, tool := range route.Tools {
		names[i] = string(tool)
	}
	return l.T("intenção: %s · ferramentas: %s", "intent: %s · tools: %s", route.Intent, strings.Join(names, ", "))
}

func (t *trace) opening() {
	record := t.run.Record
	t.line(t.Bold, routeLine(t.Lang, record.Route))
	provider := map[string]string{
		"offline":  t.T("offline (um planejador em código, sem modelo)", "offline (a planner in code, with no model)"),
		"scripted": t.T("scripted (chamadas escritas de antemão, sem modelo)", "scripted (calls written beforehand, with no model)"),
		"openai":   "openai (" + record.Model + ")",
	}[record.Provider]
	if record.Synthetic {
		provider += t.T(" · base sintética", " · synthetic base")
	}
	t.line(t.Dim, t.T("provedor: %s", "provider: %s", provider))
}

func (t *trace) scanned() {
	ranking := t.run.Ranking
	if len(ranking.Cohorts) == 0 {
		t.line(t.Yellow, ranking.Nothing().In(t.Lang))
		return
	}
	t.line(t.Dim, t.T("varredura: %d pessoas · %d candidatas · %s", "scan: %d people · %d candidates · %s", ranking.Among.N, ranking.Candidates,
		i18n.Count(len(ranking.Cohorts), "coorte se destaca", "coortes se destacam", "cohort stands out", "cohorts stand out")))
}

// glimpse shows a call's main argument on one line. The record has them whole.
func glimpse(call tools.Call) string {
	const width = 72
	var arguments struct{ ID, Query, Where, Segment string }
	_ = json.Unmarshal(call.Arguments, &arguments) // the call's result says what is wrong with them
	return textfile.Excerpt(cmp.Or(arguments.ID, arguments.Query, arguments.Where, arguments.Segment), width)
}

func (t *trace) called(call tools.Call) {
	round := ""
	if call.Round > 0 {
		round = t.T(" rodada %d/%d", " round %d/%d", call.Round, tools.Rounds)
	}
	t.line(t.Cyan, fmt.Sprintf("→ %s(%s)%s", call.Tool, glimpse(call), round))
	switch result := call.Result.(type) {
	case *tools.Failure:
		first, _, _ := strings.Cut(result.Message, "\n")
		t.line(t.Red, "  ✕ "+first)
	case *warehouse.Result:
		rows := i18n.Count(len(result.Rows), "linha", "linhas", "row", "rows").In(t.Lang)
		if result.Truncated {
			rows += t.T(" (há mais)", " (there are more)")
		}
		t.line(plain, "  "+rows)
	case *tools.Size:
		side := t.T("acima", "above")
		if !result.OK {
			side = t.T("abaixo", "below")
		}
		t.line(plain, t.T("  n = %d · %s do piso de amostra (%d)", "  n = %d · %s the sample floor (%d)", result.N, side, result.Floor))
	case *tools.Quintiles:
		t.line(plain, t.T("  quintis médios: %s", "  mean quintiles: %s", result.Means()))
	case *tools.Judgement:
		t.judged(result)
	}
}

func (t *trace) judged(j *tools.Judgement) {
	blocking := 0
	for _, f := range j.Findings {
		if f.Blocks {
			blocking++
		}
	}
	style, verdict := t.Green, t.T("aprovado", "approved")
	if j.Verdict == tools.Rejected {
		style, verdict = t.Red, t.T("reprovado", "rejected")
	}
	t.line(style, t.T("⇒ validador: %s (%d erro(s), %d aviso(s))", "⇒ validator: %s (%d error(s), %d warning(s))", verdict, blocking, len(j.Findings)-blocking))
	for _, f := range j.Findings {
		severity := t.T("AVISO", "WARNING")
		if f.Blocks {
			severity = t.T("ERRO", "ERROR")
		}
		t.line(plain, fmt.Sprintf("  %s %s %s", severity, f.Rule, f.Title))
		if j.RoundsLeft == 0 && f.Blocks {
			t.line(t.Dim, "    "+f.Detail)
		}
	}
}

func (t *trace) ending(recordPath string) {
	run, record := t.run, t.run.Record
	if record.Answer != "" {
		t.line(plain, "\n"+record.Answer)
	}
	for _, note := range record.Notes {
		t.line(t.Yellow, "\n"+note)
	}
	t.line(plain, "")
	if v := run.Approved; v != nil {
		t.line(t.Bold, t.T("briefing · %s", "brief · %s", run.Base.Words(t.Lang, v.Cohort.Filters)))
		rate := t.T("%s de %s", "%s %s", run.Base.RateName(), i18n.Percent(v.Cohort.Inside.Rate()))
		if v.Cohort.Rest.N > 0 {
			rate += t.T(" contra %s no resto", " against %s in the rest", i18n.Percent(v.Cohort.Rest.Rate()))
		}
		t.line(plain, t.T("  %s · %d pessoas na evidência · %d ao alcance", "  %s · %d people in the evidence · %d within reach", rate, v.Cohort.Inside.N, v.Audience.People))
		t.line(t.Dim, "  "+run.Base.Meaning().In(t.Lang))
		t.line(t.Bold, t.T("jornada: %s · holdout %s · success: %s", "journey: %s · holdout %s · success: %s", v.Journey.ID, fmt.Sprint(v.Journey.Holdout), v.Journey.SuccessMetric))
		t.line(plain, "  "+brief.Sensitivity(run.Plan).In(t.Lang))
		t.line(plain, "  "+strings.Join(append([]string{*record.Journey}, record.Brief...), "\n  "))
	} else if record.Intent == router.Propose {
		t.line(t.Red, t.T("nenhuma jornada aprovada", "no journey was approved"))
	}
	t.line(t.Dim, t.T("registro: %s", "record: %s", recordPath))
}
