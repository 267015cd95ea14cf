package rules

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"example.com/lifecycle/pkg/finding"
	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/journey"
	"example.com/lifecycle/pkg/suggest"
)

var invalidValue = Rule{
	ID: "L014", Name: "invalid-value", Severity: finding.Error, Applies: Always,
	Title: i18n.M("Referência ou valor inválido", "Invalid reference or value"),
	Why: i18n.M(
		"Um passo que não existe, um id usado duas vezes ou um valor fora da faixa fazem o arquivo descrever uma jornada que não é a que roda. Um `status` mal escrito conta como `active`, para não desligar as regras. Um canal novo passa a valer quando ganha um peso em `channel_weights`.",
		"A step that does not exist, an id used twice or a value out of range make the file describe a journey other than the one that runs. A misspelt `status` counts as `active`, so that it cannot switch the rules off. A new channel is accepted once it has a weight in `channel_weights`."),
	Settings: []string{"channel_weights"},
	Bad: `id: trial
holdout: 10
steps:
  - {id: active, type: branch, branches: {yes: [exit], default: [remindr]}}
  - {id: reminder, type: message, channel: email}
`,
	Good: `id: trial
holdout: 10%
steps:
  - {id: active, type: branch, branches: {yes: [exit], default: [reminder]}}
  - {id: reminder, type: message, channel: email}
`,
	Check: func(p *Pass) {
		reportProblems(p, journey.BadValue)
		checkChannels(p)
		checkReferences(p, checkStepIDs(p))
	},
	CheckPortfolio: checkJourneyIDs,
}

func checkChannels(p *Pass) {
	for step := range p.Steps(journey.Message) {
		// An importer names the channels that it finds; only a person mistypes one.
		if _, known := p.Config.ChannelWeights[step.Channel]; known || step.Channel == "" || p.Journey.Imported() {
			continue
		}
		var names []string
		for _, channel := range slices.Sorted(maps.Keys(p.Config.ChannelWeights)) {
			names = append(names, string(channel))
		}
		fix := i18n.M("Use um destes: %s. Ou dê um peso ao novo canal em `channel_weights`.", "Use one of: %s. Or give the new channel a weight in `channel_weights`.", strings.Join(names, ", "))
		if near, ok := suggest.Nearest(string(step.Channel), names); ok {
			fix = didYouMean(near)
		}
		p.Report(Defect{Step: step, Fix: fix, Detail: i18n.M(
			"`%s` não é um canal conhecido; na pressão ele conta com peso 1.",
			"`%s` is not a known channel; in the pressure it counts with weight 1.", string(step.Channel))})
	}
}

func didYouMean(name string) i18n.Message {
	return i18n.M("Você quis dizer `%s`?", "Did you mean `%s`?", name)
}

func checkStepIDs(p *Pass) map[string]*journey.Step {
	byID := make(map[string]*journey.Step, len(p.Journey.Steps))
	for i := range p.Journey.Steps {
		step := &p.Journey.Steps[i]
		if first := byID[step.ID]; first == nil {
			byID[step.ID] = step
		} else if step.ID != "" {
			p.Report(Defect{
				Step: step, Fix: i18n.M("Dê outro id a um dos dois.", "Give one of the two another id."),
				Detail: i18n.M(
					"O id `%s` já é do passo na linha %s, e toda referência a ele vai para lá.",
					"The id `%s` already belongs to the step on line %s, and every reference to it goes there.", step.ID, strconv.Itoa(first.Pos.Line)),
			})
		}
	}
	return byID
}

func checkReferences(p *Pass, byID map[string]*journey.Step) {
	suggestions := 50 // each compares with every id
	check := func(step *journey.Step, pos finding.Position, ref string, mayLeave bool) {
		if ref == "" || byID[ref] != nil || mayLeave && journey.Leaves(ref) {
			return
		}
		fix := i18n.M("Crie o passo, ou tire a referência.", "Add the step, or take the reference out.")
		if suggestions--; suggestions >= 0 {
			if near, ok := suggest.Nearest(ref, slices.Sorted(maps.Keys(byID))); ok {
				fix = didYouMean(near)
			}
		}
		p.Report(Defect{Step: step, Pos: pos, Fix: fix, Detail: i18n.M(
			"`%s` manda a pessoa para `%s`, e não há passo com esse id.",
			"`%s` sends the person to `%s`, and no step has that id.", step.Label(), ref)})
	}
	for i := range p.Journey.Steps {
		step := &p.Journey.Steps[i]
		check(step, step.Pos, step.Next, true)
		if step.Type == journey.Loop {
			check(step, step.Pos, step.To, false)
		}
		for _, arm := range step.Arms {
			for _, ref := range arm.Steps {
				check(step, arm.Pos, ref, true)
			}
		}
	}
}

func checkJourneyIDs(p *Portfolio) {
	byID := make(map[string]*journey.Journey, len(p.Members))
	for _, m := range p.Members {
		first := byID[m.ID]
		if first == nil {
			byID[m.ID] = m.Journey
			continue
		}
		p.Report(m.Journey, Defect{
			Fix: i18n.M("Dê outro id a uma das duas, ou apague a cópia.", "Give one of the two another id, or delete the copy."),
			Detail: i18n.M(
				"O id `%s` já é da jornada em %s: relatórios e supressões não conseguem distinguir as duas.",
				"The id `%s` already belongs to the journey at %s: reports and suppressions cannot tell the two apart.", m.ID, first.Pos.String()),
		})
	}
}
