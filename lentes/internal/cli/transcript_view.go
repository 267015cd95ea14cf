package cli

import (
	"strings"

	"example.com/lifecycle/lentes/internal/agent"
	"example.com/lifecycle/lentes/internal/grade"
	"example.com/lifecycle/lentes/internal/runs"
	"example.com/lifecycle/pkg/i18n"
)

func (v runView) status(s grade.Status) string {
	text := s.In(v.lang)
	switch s {
	case grade.Pass:
		return v.style.Green(text)
	case grade.Fail:
		return v.style.Red(text)
	case grade.Error, grade.NotChecked:
		return v.style.Yellow(text)
	case grade.NotRun, grade.Pending:
	}
	return v.style.Dim(text)
}

func (v runView) conversations(list []runs.Conversation) {
	if len(list) == 0 {
		return
	}
	rows := [][]string{v.header("conversa|cenário|codigo|juiz|lacuna ou erro", "conversation|scenario|codigo|juiz|gap or error")}
	for _, c := range list {
		rows = append(rows, []string{c.ID, oneLine(c.Scenario, 40), v.status(c.Code), v.status(c.Judge), oneLine(c.Gap()+" "+c.Problem, 60)})
	}
	v.line("")
	v.table("", "lllll", rows)
}

func (v runView) record(r runs.Record) {
	v.say("%s · %s · tentativa %d", "%s · %s · trial %d", v.style.Bold(r.ID), oneLine(r.Scenario, 120), r.Trial)
	v.evidence(r.Case.Scenario.Goal, r.Transcript.Turns)
	v.line("\n%s  %s", v.style.Bold("codigo"), v.status(r.Code))
	for _, check := range r.Transcript.Checks {
		text := check.In(v.lang)
		if check.Status == grade.Fail && check.Found != "" {
			text += v.lang.T(" (houve: %s)", " (found: %s)", oneLine(check.Found, 200))
		}
		v.paragraph("  "+v.status(check.Status)+"  ", text)
	}
	v.line("\n%s  %s", v.style.Bold("juiz"), v.status(r.Judge))
	if r.Verdict != nil {
		for _, ruling := range r.Verdict.Rulings {
			status := grade.Fail
			if ruling.Pass {
				status = grade.Pass
			}
			v.paragraph("  "+v.status(status)+"  ", ruling.Criterion.In(v.lang)+": "+ruling.Reason)
		}
		if r.Verdict.Raw != "" {
			v.paragraph("  ", r.Verdict.Raw)
		}
	}
	if r.Problem != "" {
		v.line("")
		v.paragraph(v.status(grade.Error)+"  ", r.Problem)
	}
}

// evidence prints a conversation with every tool result in full, as the judge sees it.
func (v runView) evidence(goal string, turns []agent.Turn) {
	v.paragraph(v.speaker("", "objetivo", "goal"), goal)
	for _, turn := range turns {
		v.line("")
		if turn.Message != "" {
			v.paragraph(v.speaker("", "cliente", "shopper"), turn.Message)
		}
		for _, call := range turn.Calls {
			v.paragraph(v.speaker("", "chamada", "call"), call.Tool+" "+string(call.Args))
			v.paragraph("       "+v.style.Dim("→ "), strings.ReplaceAll(string(call.Result), `,"`, `, "`))
		}
		if turn.Reply.Text != "" {
			v.paragraph(v.speaker("", "agente", "agent"), turn.Reply.Text)
		}
		if len(turn.Reply.Sources) > 0 {
			v.paragraph(v.speaker("", "fontes", "sources"), strings.Join(turn.Reply.Sources, ", "))
		}
		for _, write := range turn.Writes {
			v.paragraph(v.speaker("", "escrita", "write"), write.In(v.lang))
		}
	}
}

func (v runView) calibration(c runs.Calibration) {
	if c.Labelled > 0 {
		v.say("\nConcordância com os rótulos de %s", "\nAgreement with the labels of %s", countConversations(c.Labelled))
		v.agreement(c.Criteria)
	}
	if c.Previous == nil {
		return
	}
	v.say("\nDiante do anterior: %s", "\nAgainst the one before: %s", v.judgeName(c.Previous.Model, c.Previous.Prompt))
	rows := [][]string{v.header("critério|agora passam|agora falham", "criterion|now pass|now fail")}
	if c.Labelled > 0 {
		rows[0] = append(rows[0], v.header("κ antes|κ agora|rótulos ganhos e perdidos", "κ before|κ now|labels won and lost")...)
	}
	for i, shift := range c.Shifts {
		row := []string{string(shift.Criterion), v.lang.Sprintf("%d", shift.ToPass), v.lang.Sprintf("%d", shift.ToFail)}
		if c.Labelled > 0 {
			row = append(row, v.kappa(c.Previous.Criteria[i].Kappa), v.kappa(c.Criteria[i].Kappa),
				v.lang.Sprintf("+%d -%d (%s)", shift.Gained, shift.Lost, i18n.PValue(shift.P)))
		}
		rows = append(rows, row)
	}
	v.table("", "lrrrrl", rows)
}

func (v runView) agreement(criteria []runs.CriterionAgreement) {
	rows := [][]string{v.header("critério|n|sem veredito|concordam|κ", "criterion|n|no verdict|agree|κ")}
	for _, c := range criteria {
		agree, kappa := "-", "-"
		if c.Agreement != nil {
			agree = i18n.Percent(*c.Agreement).In(v.lang)
			kappa = v.lang.T("indefinido: todos iguais", "undefined: all alike")
		}
		if c.Kappa != nil {
			kappa = c.Summary().In(v.lang)
		}
		rows = append(rows, []string{string(c.Criterion), v.lang.Sprintf("%d", c.N), v.lang.Sprintf("%d", c.Unparsed), agree, kappa})
	}
	v.table("", "lrrrl", rows)
	for _, c := range criteria {
		if len(c.Disagreed) > 0 {
			v.say("%s: o juiz aprovou %d e reprovou %d contra os rótulos; veja %s", "%s: against the labels, the judge passed %d and failed %d; see %s",
				string(c.Criterion), c.Confusion.JudgeOnly, c.Confusion.HumanOnly, strings.Join(c.Disagreed, " "))
		}
	}
}

func (v runView) kappa(value *float64) string {
	if value == nil {
		return "-"
	}
	return v.lang.Sprintf("%.3f", *value)
}
