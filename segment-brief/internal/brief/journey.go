package brief

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"example.com/lifecycle/pkg/finding"
	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/journey"
)

var channelNames = map[journey.Channel]string{
	journey.Email: "E-mail", journey.Push: "Push", journey.SMS: "SMS", journey.WhatsApp: "WhatsApp", journey.InApp: "In-app",
}

func channelName(c journey.Channel) string { return cmp.Or(channelNames[c], string(c)) }

func days(d time.Duration) i18n.Message { return i18n.Number(d.Hours() / 24) }

// length words a wait in the largest unit that measures it exactly.
func length(d time.Duration) i18n.Message {
	switch {
	case d%journey.Day == 0:
		return i18n.Count(int(d/journey.Day), "dia", "dias", "day", "days")
	case d%time.Hour == 0:
		return i18n.Count(int(d/time.Hour), "hora", "horas", "hour", "hours")
	}
	return i18n.M("%s min", "%s min", i18n.Number(d.Minutes()))
}

func (b *builder) journey() {
	j := b.Journey
	b.section("A jornada", "The journey")
	b.remarks()
	var stops []Stop
	for _, send := range b.Timeline.Sends {
		what := channelName(send.Step.Channel) + " · " + send.Step.ID
		if len(send.Via) > 0 {
			what += " (" + strings.Join(send.Via, ", ") + ")"
		}
		stops = append(stops, Stop{b.T("Dia %s", "Day %s", days(send.At)), what, send.Step.Note, true})
	}
	if timeout := j.Timeout(); timeout > 0 {
		stops = append(stops, Stop{When: b.T("Dia %s", "Day %s", days(timeout)), What: b.T("Fim", "End"), Detail: b.T("Quem ainda está na jornada sai.", "Whoever is still in the journey leaves.")})
	}
	b.add(Block{Timeline: stops})
	b.say("Para montar %s na ferramenta de automação:", "To build %s in the automation tool:", j.ID)
	b.add(Block{Table: b.buildSheet()})
	var warnings []string
	for _, f := range b.Findings {
		if f.Severity == finding.Warning {
			warnings = append(warnings, b.T("Aviso %s: %s", "Warning %s: %s", f.RuleID, f.Detail))
		}
	}
	if warnings != nil {
		b.add(Block{List: warnings})
	}
}

// remarks shows the provider's text, and keeps the columns of a table in it lined up.
func (b *builder) remarks() {
	for paragraph := range strings.SplitSeq(b.Remarks, "\n\n") {
		lines := strings.FieldsFunc(paragraph, func(r rune) bool { return r == '\n' })
		if len(lines) > 1 && !slices.ContainsFunc(lines, func(line string) bool { return !strings.Contains(line, "  ") && !strings.HasPrefix(line, "|") }) {
			b.add(Block{Code: paragraph})
			continue
		}
		for _, line := range lines {
			if line = strings.TrimSpace(line); line != "" {
				b.add(Block{Text: line})
			}
		}
	}
}

// buildSheet lists what to set up in an automation tool, in the order that one does it.
func (b *builder) buildSheet() *Table {
	j := b.Journey
	sheet := &Table{Labels: 2, Head: []string{b.T("bloco", "block"), b.T("como configurar", "how to set it up")}}
	row := func(pt, en, setting string) { sheet.Rows = append(sheet.Rows, []string{b.T(pt, en), setting}) }
	trigger := b.T("Ao entrar no segmento.", "On entering the segment.")
	if j.Entry.Event != "" {
		trigger = b.T("No evento %s.", "On the event %s.", j.Entry.Event)
	}
	switch {
	case !j.Entry.Reentry:
		trigger += b.T(" Uma vez por pessoa.", " Once a person.")
	case j.Entry.Cooldown > 0:
		trigger += b.T(" Pode reentrar depois de %s.", " May enter again after %s.", length(j.Entry.Cooldown))
	}
	row("Gatilho", "Trigger", trigger)
	row("Público", "Audience", b.base.Words(b.Lang, j.Audience.Filters))
	if day := b.base.KnownOnDay(j.Audience.Filters); day > 0 {
		row("Quando avaliar", "When to check", b.T("Só %d dias após o cadastro, que passa a ser o dia 0 da jornada. Antes disso a contagem não fechou, e entraria gente demais.",
			"Only %d days after sign-up, which is then the journey's day 0. Before that the count is not in, and too many would enter.", day))
	}
	row("Excluir", "Exclude", strings.Join(j.Audience.Suppression, ", "))
	row("Divisão aleatória", "Random split", b.T("%s vão para o holdout: marque-os e não envie nada. Os outros %s seguem.",
		"%s go to the holdout: tag them and send nothing. The other %s go on.", b.share(j.Holdout), b.share(1-j.Holdout)))
	for i, step := range j.Steps {
		sheet.Rows = append(sheet.Rows, []string{b.T("Passo %d", "Step %d", i+1), step.ID + ": " + b.setting(step)})
	}
	var exits []string
	for _, exit := range j.Exits {
		if exit.When == journey.OnTimeout {
			exits = append(exits, b.T("depois de %s", "after %s", length(exit.After)))
		} else {
			exits = append(exits, b.T("em %s", "on %s", cmp.Or(exit.Event, exit.When)))
		}
	}
	row("Saída", "Exit", b.T("Sai %s.", "Leaves %s.", strings.Join(exits, b.T(", ou ", ", or "))))
	row("Métrica", "Metric", b.T("%s, tratados contra holdout.", "%s, treated against holdout.", j.SuccessMetric))
	return sheet
}

func (b *builder) setting(step journey.Step) string {
	parts := []string{string(step.Type)}
	switch step.Type {
	case journey.Message:
		parts[0] = channelName(step.Channel)
		if step.Template != "" && step.Template != step.ID {
			parts = append(parts, b.T("modelo %s", "template %s", step.Template))
		}
		if step.RespectsQuietHours {
			parts = append(parts, b.T("fora do horário de silêncio", "outside quiet hours"))
		}
	case journey.Delay:
		parts[0] = b.T("Esperar %s", "Wait %s", length(step.Wait))
		if step.Until != "" {
			parts[0] = b.T("Esperar até: %s", "Wait until: %s", step.Until)
		}
	case journey.Loop:
		parts[0] = b.T("Voltar a %s; %d passagens no total", "Go back to %s; %d passes in all", cmp.Or(step.To, b.Journey.Steps[0].ID), step.MaxIterations)
	case journey.Branch, journey.Parallel:
		parts[0] = cmp.Or(step.Note, parts[0])
		for _, arm := range step.Arms {
			parts = append(parts, arm.Name+" → "+strings.Join(arm.Steps, ", "))
		}
	default:
		parts = append(parts, step.Template, step.Note)
	}
	if step.Next != "" {
		parts = append(parts, b.T("depois → %s", "then → %s", step.Next))
	}
	return strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), "; ")
}
