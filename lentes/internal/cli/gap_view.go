package cli

import (
	"strings"

	"example.com/lifecycle/lentes/internal/runs"
	"example.com/lifecycle/lentes/internal/shop"
	"example.com/lifecycle/pkg/cmdline"
	"example.com/lifecycle/pkg/i18n"
)

func (v runView) gaps(s runs.Summary) {
	if len(s.Gaps) == 0 && s.Code.Decided().N > 0 {
		v.line("\n%s", v.style.Green(v.lang.T("Nenhuma lacuna.", "No gaps.")))
	}
	for _, gap := range s.Gaps {
		kind := v.lang.T("lacuna de comportamento", "behaviour gap")
		if gap.Kind == runs.Knowledge {
			kind = v.lang.T("lacuna de conhecimento", "knowledge gap")
		}
		v.line("\n%s · %s: %s", v.style.Bold(gap.ID), kind, gap.Cause)
		names := strings.Join(gap.Scenarios, ", ")
		if gap.ScenarioCount > len(gap.Scenarios) {
			names += v.lang.T(" e mais %d", " and %d more", gap.ScenarioCount-len(gap.Scenarios))
		}
		v.paragraph("  ", v.lang.T("%s de %s; por exemplo, %s:", "%s of %s; for example, %s:", countConversations(gap.Conversations), names, gap.Example.Conversation))
		v.example(gap.Example)
		if gap.Proof != nil {
			v.proof(gap.ID, *gap.Proof)
		}
		if s.Kind != runs.Import && (gap.Proof == nil || gap.Proof.Standing == runs.Open) {
			v.remedy(gap)
		}
	}
}

// speaker sets a name in the margin of a transcript.
func (v runView) speaker(indent, pt, en string) string {
	return indent + v.style.Dim(v.lang.Sprintf("%-9s", v.lang.T(pt, en)))
}

func (v runView) example(e runs.Example) {
	v.paragraph(v.speaker("    ", "cliente", "shopper"), oneLine(e.Shopper, 160))
	if e.Turns > 1 {
		v.line("%s", v.style.Dim("    …"))
	}
	v.paragraph(v.speaker("    ", "agente", "agent"), oneLine(e.Agent, 240))
	switch failed := v.speaker("    ", "falhou", "failed"); {
	case e.Check != nil:
		v.paragraph(failed, e.Check.In(v.lang))
	case e.Ruling != nil:
		v.paragraph(failed, oneLine(e.Ruling.Reason, 240))
	}
}

func (v runView) remedy(gap runs.Gap) {
	fix := v.lang.T("guidance set ARQUIVO", "guidance set FILE")
	if gap.Kind == runs.Knowledge {
		fix = v.lang.T("sources add ARQUIVO", "sources add FILE")
		if policy, shipped := shop.DemoPolicy("demo:" + gap.Cause.Subject()); shipped && gap.Demo {
			fix = "sources add " + policy.ID
		}
	}
	v.say("  para corrigir:  %s", "  to fix it:    %s", v.style.Cyan(v.command(fix)))
	v.say("  para comprovar: %s", "  to prove it:  %s", v.style.Cyan(v.command("rerun "+gap.ID)))
}

func (v runView) proof(gap string, p runs.Proof) {
	paint := v.style.Yellow
	switch p.Standing {
	case runs.Fixed:
		paint = v.style.Green
	case runs.Open:
		paint = v.style.Red
	case runs.Improved, runs.Unproven, runs.Incomplete:
	}
	v.say("  %s: apareceu em %s conversas de %s e em %s de %s (%s)", "  %s: it showed in %s conversations of %s and in %s of %s (%s)",
		paint(p.Standing.In(v.lang)), v.share(p.Before), p.Against, v.share(p.After), p.Rerun, i18n.PValue(p.P))
	if p.OtherFailures > 0 {
		v.say("  com outra falha: %s", "  with another failure: %s", countConversations(p.OtherFailures))
	}
	if p.Baseline {
		v.say("  %s é uma linha de base: os mesmos cenários, sem a correção", "  %s is a baseline: the same scenarios, without the fix", p.Against)
	}
	if p.Baseline && p.Standing == runs.Incomplete {
		v.say("  os erros dela, se houve: %s", "  its errors, if it had any: %s", v.style.Cyan(v.command("runs show "+p.Against)))
	}
	if p.Standing == runs.Unproven {
		v.say("  As falhas sem a correção são poucas para descartar a sorte. Para medir mais:", "  There are too few failures without the fix to rule out luck. To measure more:")
		v.line("  %s\n  %s", v.style.Cyan(v.command("rerun "+gap+" --baseline --trials 50")), v.style.Cyan(v.command("rerun "+gap+" --trials 50")))
	}
}

func (v runView) comparison(c runs.Comparison) {
	v.say("%s · %s em comum", "%s · %s in common", v.style.Bold(c.A.ID+" → "+c.B.ID), countScenarios(c.Shared))
	if c.OnlyA+c.OnlyB > 0 {
		v.say("ficam de fora %d só de %s e %d só de %s", "left out: %d only in %s and %d only in %s", c.OnlyA, c.A.ID, c.OnlyB, c.B.ID)
	}
	for _, run := range []runs.Run{c.A, c.B} {
		if !run.Finished() {
			v.line("%s", v.style.Yellow(v.lang.T("%s ainda tem %s na fila", "%s still has %s queued", run.ID, countConversations(run.Pending))))
		}
	}
	v.line("\n%s", strings.TrimRight(cmdline.Table("lrlr", [][]string{v.change("codigo", c.Code), v.change("juiz", c.Judge)}), "\n"))
	if c.Judge.Trend == runs.Incomparable && c.Judge.A.N > 0 {
		v.say("Os juízes diferem; iguale-os com: %s", "The judges differ; make them alike with: %s", v.command("rejudge "+c.A.ID))
	}
	if c.Changed == 0 {
		return
	}
	rows := [][]string{v.header("cenários que mudaram|codigo|juiz", "scenarios that changed|codigo|juiz")}
	arrow := func(a, b runs.Tally) string {
		if a.Decided().N+b.Decided().N == 0 {
			return "-"
		}
		return v.share(a.Decided()) + " → " + v.share(b.Decided())
	}
	for _, s := range c.Scenarios {
		rows = append(rows, []string{oneLine(s.A.Scenario, 60), arrow(s.A.Code, s.B.Code), arrow(s.A.Judge, s.B.Judge)})
	}
	v.line("")
	v.table("", "lll", rows)
	if c.Changed > len(c.Scenarios) {
		v.say("e mais %d", "and %d more", c.Changed-len(c.Scenarios))
	}
}

func (v runView) change(family string, c runs.Change) []string {
	trend := c.Trend.In(v.lang)
	switch c.Trend {
	case runs.Better:
		trend = v.style.Green(trend)
	case runs.Worse:
		trend = v.style.Red(trend)
	case runs.Incomparable:
		return []string{v.style.Bold(family), v.share(c.A), "→", v.share(c.B), trend}
	case runs.Noise:
	}
	return []string{v.style.Bold(family), v.share(c.A), "→", v.share(c.B), trend + " (" + i18n.PValue(c.P).In(v.lang) + ")"}
}
