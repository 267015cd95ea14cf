package rules

import (
	"slices"
	"time"

	"example.com/lifecycle/lifecycle-lint/internal/flow"
	"example.com/lifecycle/lifecycle-lint/internal/phrase"
	"example.com/lifecycle/pkg/finding"
	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/journey"
)

var wrongDelay = Rule{
	ID: "L016", Name: "wrong-delay", Severity: finding.Error, Applies: Always,
	Title: i18n.M("Espera com a duração errada", "Delay of the wrong length"),
	Why: i18n.M(
		"Uma espera de menos de um minuto entre duas mensagens, ou cujo nome contradiz o valor, quase sempre perdeu a unidade. "+
			"No n8n, um nó Wait sem unidade conta segundos (horas, na versão 1), e a semana inteira de mensagens chega de uma vez. "+
			"Pausas que só espaçam um lote de pessoas não contam.",
		"A delay of under a minute between two messages, or one whose name contradicts its value, has almost always lost its unit. "+
			"In n8n a Wait node with no unit counts seconds (hours, in version 1), and a week of messages arrives at once. "+
			"Pauses that only pace a batch of people do not count."),
	Bad: `id: onboarding
steps:
  - {id: welcome, type: message, channel: email}
  - {id: wait_3_days, type: delay, seconds: 3}
  - {id: tips, type: message, channel: email}
`,
	Good: `id: onboarding
steps:
  - {id: welcome, type: message, channel: email}
  - {id: wait_3_days, type: delay, days: 3}
  - {id: tips, type: message, channel: email}
`,
	Check: checkDelays,
}

func checkDelays(p *Pass) {
	fix := i18n.M("Corrija a unidade e o valor da espera, ou o nome.", "Correct the delay's unit and amount, or its name.")
	if p.Journey.ImportedFrom == journey.N8n {
		fix = i18n.M(
			"No nó Wait, preencha Wait Amount e Wait Unit; em branco, o n8n usa o padrão dele.",
			"In the Wait node, set both Wait Amount and Wait Unit; left out, they take n8n's default.")
	}
	var reported []*journey.Step
	report := func(step *journey.Step, detail i18n.Message) {
		if !slices.Contains(reported, step) {
			reported = append(reported, step)
			p.Report(Defect{Step: step, Detail: detail, Fix: fix})
		}
	}
	anyBrief := false
	eachArrival(p.Flow, func(step *journey.Step, arrival time.Duration) {
		if step.Type != journey.Delay || step.Until != "" {
			return
		}
		anyBrief = anyBrief || step.Wait < time.Minute
		// Klaviyo's delays have no names, only ids.
		if name := step.Label(); step.At == "" && p.Journey.ImportedFrom != journey.Klaviyo && contradicts(name, step.Wait, arrival) {
			report(step, i18n.M("A espera `%s` dura, na verdade, %s.", "The delay `%s` in fact lasts %s.", name, phrase.Duration(step.Wait)))
		}
	})
	if !anyBrief {
		return
	}
	// A person's gap is made of every delay between two messages, so a brief one beside a long one is harmless.
	eachGap(p.Flow, time.Minute, func(*journey.Step) bool { return true }, func(g gap) bool {
		if g.delay != nil && !g.delay.Throttle {
			report(g.delay, i18n.M(
				"A pessoa recebe %s e, %s depois, %s.", "A person gets %s and, %s later, %s.",
				label(g.from), phrase.Duration(g.length), label(g.to)))
		}
		return false
	})
}

// eachArrival visits each node once, with the delays added up along one way to it.
func eachArrival(g *flow.Graph, visit func(step *journey.Step, arrival time.Duration)) {
	seen := make([]bool, len(g.Nodes))
	var walk func(v int, elapsed time.Duration)
	walk = func(v int, elapsed time.Duration) {
		seen[v] = true
		if step := g.Nodes[v].Step; step != nil {
			visit(step, elapsed)
			elapsed = min(elapsed+step.Wait, journey.MaxWait)
		}
		for _, next := range g.Nodes[v].Next {
			if !seen[next] {
				walk(next, elapsed)
			}
		}
	}
	walk(0, 0)
}
