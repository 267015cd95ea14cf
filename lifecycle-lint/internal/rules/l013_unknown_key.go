package rules

import (
	"example.com/lifecycle/pkg/finding"
	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/journey"
)

var unknownKey = Rule{
	ID: "L013", Name: "unknown-key", Severity: finding.Warning, Applies: Always,
	Title: i18n.M("Chave desconhecida", "Unknown key"),
	Why: i18n.M(
		"Uma chave mal escrita não faz nada, e quem lê o arquivo acha que faz. O mesmo vale para uma chave no tipo errado de passo, como `days` em uma mensagem. As chaves que começam com `x-` são livres, para anotações e âncoras.",
		"A misspelt key does nothing, while whoever reads the file believes it does. So does a key on the wrong type of step, such as `days` on a message. Keys that start with `x-` are free, for notes and anchors."),
	Bad: `id: onboarding
holdot: 0.1
`,
	Good: `id: onboarding
holdout: 0.1
x-reviewed: January
`,
	Check: func(p *Pass) {
		reportProblems(p, journey.UnknownKey)
		for i := range p.Journey.Steps {
			step := &p.Journey.Steps[i]
			if keys, owner := misplaced(step); keys != "" && step.Type != journey.Opaque && !p.Journey.Imported() {
				p.Report(Defect{
					Step: step, Title: i18n.M("Chave sem efeito", "Key with no effect"),
					Detail: i18n.M("`%s` é um passo `%s`, e nele %s não faz nada.", "`%s` is a `%s` step, in which %s does nothing.", step.Label(), string(step.Type), keys),
					Fix:    i18n.M("Mova a chave para um passo `%s` à parte.", "Move the key to a `%s` step of its own.", string(owner)),
				})
			}
		}
	},
}

// misplaced finds a key that belongs to another type of step, such as `days` on a message.
func misplaced(step *journey.Step) (keys string, owner journey.StepType) {
	switch {
	case step.Type != journey.Delay && step.Wait > 0:
		return "`days`/`hours`/`minutes`/`seconds`", journey.Delay
	case step.Type != journey.Delay && step.Until != "":
		return "`until`", journey.Delay
	case step.Type != journey.Message && step.Channel != "":
		return "`channel`", journey.Message
	case step.Type != journey.Branch && step.Type != journey.Parallel && step.Arms != nil:
		return "`branches`", journey.Branch
	case step.Type != journey.Loop && step.MaxIterations > 0:
		return "`max_iterations`", journey.Loop
	case step.Type != journey.Loop && step.To != "":
		return "`to`", journey.Loop
	}
	return "", ""
}

// reportProblems passes on what the reader noticed.
func reportProblems(p *Pass, kind journey.ProblemKind) {
	seen := map[finding.Position]bool{} // a key under an anchor is read once for each use
	for _, problem := range p.Journey.Problems {
		if problem.Kind != kind || seen[problem.Pos] {
			continue
		}
		seen[problem.Pos] = true
		p.Report(Defect{Step: &journey.Step{ID: problem.StepID}, Pos: problem.Pos, Detail: problem.Detail, Fix: problem.Fix})
	}
}
