package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"example.com/lifecycle/lentes/internal/runs"
	"example.com/lifecycle/lentes/internal/store"
	"example.com/lifecycle/pkg/cmdline"
	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/stats"
	"example.com/lifecycle/pkg/textfile"
)

// runView prints reports on runs.
type runView struct {
	out   io.Writer
	lang  i18n.Lang
	style cmdline.Style
	// storeFlag goes at the end of each command that the report suggests.
	storeFlag string
}

func newRunView(c *cli.Context) runView {
	v := runView{out: c.App.Writer, lang: cmdline.Lang(c), style: cmdline.Styles(c)}
	if location := c.String("store"); c.IsSet("store") && location != os.Getenv("LENTES_STORE") {
		if location = store.Describe(location); strings.ContainsAny(location, " &;()") {
			location = "'" + location + "'"
		}
		v.storeFlag = " --store " + location
	}
	return v
}

func (v runView) line(format string, args ...any) {
	fmt.Fprintln(v.out, v.lang.Sprintf(format, args...))
}

func (v runView) say(pt, en string, args ...any) { fmt.Fprintln(v.out, v.lang.T(pt, en, args...)) }

func (v runView) command(text string) string { return "lentes " + text + v.storeFlag }

// table prints rows under their first, which is the header.
func (v runView) table(indent, align string, rows [][]string) {
	for i, line := range strings.Split(strings.TrimSuffix(cmdline.Table(align, rows), "\n"), "\n") {
		if i == 0 {
			line = v.style.Dim(line)
		}
		fmt.Fprintln(v.out, indent+line)
	}
}

func (v runView) header(pt, en string) []string { return strings.Split(v.lang.T(pt, en), "|") }

// paragraph prints untrusted text, wrapped, with later lines set under the first.
func (v runView) paragraph(lead, text string) {
	width := cmdline.Width(lead)
	wrapped := cmdline.Wrap(cmdline.Printable(strings.TrimSpace(text)), max(30, min(cmp.Or(v.style.Width, 96), 96)-width))
	for line := range strings.SplitSeq(wrapped, "\n") {
		fmt.Fprintln(v.out, strings.TrimRight(lead+line, " "))
		lead = strings.Repeat(" ", width)
	}
}

// oneLine fits untrusted text into a table's cell.
func oneLine(text string, size int) string {
	return cmdline.Printable(textfile.Excerpt(text, size))
}

func countConversations(n int) i18n.Message {
	return i18n.Count(n, "conversa", "conversas", "conversation", "conversations")
}

func countScenarios(n int) i18n.Message {
	return i18n.Count(n, "cenário", "cenários", "scenario", "scenarios")
}

func (v runView) share(c stats.Count) string {
	if c.N == 0 {
		return "-"
	}
	return v.lang.Sprintf("%d/%d", c.Hits, c.N)
}

func (v runView) rate(value float64, interval stats.Interval) string {
	return v.lang.T("%6s  IC 95%%: %s a %s", "%6s  95%% CI: %s to %s", i18n.Percent(value), i18n.Percent(interval.Low), i18n.Percent(interval.High))
}

func (v runView) report(r rerunReport) {
	if r.Proof == nil {
		v.summary(r.Summary)
		return
	}
	v.results(r.Summary)
	v.line("\n%s", v.style.Bold(r.Gap))
	v.proof(r.Gap, *r.Proof)
	if r.Proof.OtherFailures > 0 {
		v.gaps(r.Summary)
	}
}

func (v runView) summary(s runs.Summary) {
	v.results(s)
	if s.Kind != runs.Baseline {
		v.gaps(s)
	}
}

func (v runView) results(s runs.Summary) {
	v.heading(s.Run, s.ScenarioCount)
	v.family("codigo", s.Code)
	v.judgeFamily(s.Judge)
	v.failingScenarios(s)
	v.problems(s)
	if s.Tokens > 0 {
		spent := v.lang.Sprintf("%d tokens", s.Tokens)
		if s.Cost > 0 {
			spent += v.lang.Sprintf(" · US$ %.4f", s.Cost)
		}
		v.line("\n%s", v.style.Dim(spent))
	}
}

func (v runView) heading(run runs.Run, scenarios int) {
	v.line("%s · %s · %s × %s · %s", v.style.Bold(run.ID), v.kind(run), countScenarios(scenarios),
		i18n.Count(run.Trials, "tentativa", "tentativas", "trial", "trials"), countConversations(run.Conversations))
	var cast []string
	if run.Kind != runs.Import {
		cast = append(cast,
			v.lang.T("agente %s", "agent %s", cmp.Or(run.Cast.AgentURL, run.Cast.Agent, v.lang.T("offline (regras, sem modelo)", "offline (rules, no model)"))),
			v.lang.T("clientes %s", "shoppers %s", cmp.Or(run.Cast.Shopper, v.lang.T("de roteiro", "scripted"))),
			v.lang.T("orientação v%d", "guidance v%d", run.Guidance))
	}
	if run.Judging > 0 {
		cast = append(cast, v.judgeName(run.Cast.Judge, run.JudgePrompt))
	}
	if len(cast) > 0 {
		v.line("%s", v.style.Dim(cmdline.Printable(strings.Join(cast, " · "))))
	}
	if !run.Finished() {
		v.line("%s", v.style.Yellow(v.lang.T("Resultado parcial, com %s na fila: %s", "Partial results, with %s queued: %s",
			countConversations(run.Pending), v.command("rehearse --resume "+run.ID))))
	}
}

func (v runView) judgeName(model string, prompt int) string {
	return v.lang.T("juiz %s, prompt v%d", "judge %s, prompt v%d", model, prompt)
}

func (v runView) kind(run runs.Run) string {
	switch run.Kind {
	case runs.Rerun:
		return v.lang.T("reensaio de %s", "rerun of %s", run.Parent)
	case runs.Baseline:
		return v.lang.T("linha de base de %s", "baseline of %s", run.Parent)
	case runs.Import:
		return v.lang.T("importado de %s", "imported from %s", oneLine(run.Origin, 60))
	case runs.Rehearsal:
	}
	return v.lang.T("ensaio", "rehearsal")
}

func (v runView) family(name string, f runs.Family) {
	counts := []string{i18n.Count(f.Passed, "passou", "passaram", "passed", "passed").In(v.lang)}
	for _, part := range []struct {
		n     int
		text  i18n.Message
		paint func(string) string
	}{
		{f.Failed, i18n.Count(f.Failed, "falhou", "falharam", "failed", "failed"), v.style.Red},
		{f.NotChecked, i18n.Count(f.NotChecked, "não verificada", "não verificadas", "not checked", "not checked"), v.style.Yellow},
		{f.Errors, i18n.Count(f.Errors, "erro, fora das taxas", "erros, fora das taxas", "error, in no rate", "errors, in no rate"), v.style.Yellow},
	} {
		if part.n > 0 {
			counts = append(counts, part.paint(part.text.In(v.lang)))
		}
	}
	v.line("\n%s  %s", v.style.Bold(name), strings.Join(counts, ", "))
	for _, rate := range f.PassK {
		if len(f.PassK) > 4 && rate.K != 1 && rate.K != 3 && rate.K != len(f.PassK) {
			continue // the JSON has them all
		}
		note := ""
		if rate.Tasks < f.PassK[0].Tasks {
			note = v.style.Dim(v.lang.T("  (só %s)", "  (only %s)", countScenarios(rate.Tasks)))
		}
		v.line("  pass^%-2s %s%s", strconv.Itoa(rate.K), v.rate(rate.Value, rate.Interval), note)
	}
}

func (v runView) judgeFamily(f runs.JudgeFamily) {
	if !f.Ran {
		v.say("\n%s  não rodou: precisa de --judge-model", "\n%s  not run: it needs --judge-model", v.style.Bold("juiz"))
		return
	}
	v.family("juiz", f.Family)
	for _, c := range f.Criteria {
		v.line("  %-28s %s", c.Criterion, v.rate(c.Rate, c.Interval))
	}
}

func (v runView) failingScenarios(s runs.Summary) {
	const listed = 10
	rows := [][]string{v.header("cenários com falha|passou em codigo|em juiz", "scenarios with failures|passed codigo|passed juiz")}
	for _, t := range s.Scenarios {
		if t.Code.Failed+t.Judge.Failed > 0 {
			rows = append(rows, []string{oneLine(t.Scenario, 60), v.share(t.Code.Decided()), v.share(t.Judge.Decided())})
		}
	}
	if len(rows) > 1 {
		v.line("")
		v.table("", "lrr", rows[:min(len(rows), 1+listed)])
	}
	if len(rows) > 1+listed {
		v.say("e outros: %s", "and more: %s", v.command("runs show "+s.ID+" --failed"))
	}
}

func (v runView) problems(s runs.Summary) {
	if s.Code.NotChecked > 0 {
		v.say("\nO agente usou ferramentas ou fontes que o ensaio não vê, e o que não foi verificado não conta como aprovado.",
			"\nThe agent used tools or sources that the rehearsal cannot see, and what was not checked does not count as passed.")
	}
	if len(s.Problems) == 0 {
		return
	}
	v.line("\n%s", v.style.Yellow(v.lang.T("Erros, que não são falhas do agente", "Errors, which are not the agent's failures")))
	for _, p := range s.Problems {
		v.paragraph(v.lang.Sprintf("  %d× ", p.Conversations), p.Message+" ("+p.Example+")")
	}
	if s.Kind != runs.Import || s.Judge.Errors > 0 {
		v.say("  para repetir só esses: %s", "  to retry only these: %s", v.style.Cyan(v.command("rehearse --resume "+s.ID)))
	}
}

func (v runView) list(listed []listedRun) {
	if len(listed) == 0 {
		v.say("Nenhum ensaio ainda. Comece com: %s", "No runs yet. Start with: %s", v.command("rehearse"))
		return
	}
	rows := [][]string{v.header("id|início|conversas|codigo|juiz|erros|o que é", "id|started|conversations|codigo|juiz|errors|what")}
	for _, r := range listed {
		what := v.kind(r.Run)
		if !r.Finished() {
			what += v.lang.T(", faltam %d", ", %d to go", r.Pending)
		}
		rows = append(rows, []string{
			r.ID, r.Created.Local().Format("2006-01-02 15:04"), v.lang.Sprintf("%d", r.Conversations),
			v.share(r.Code.Decided()), v.share(r.Judge.Decided()), v.lang.Sprintf("%d", r.Errors+r.Judge.Errors), what,
		})
	}
	v.table("", "llrrrrl", rows)
}
