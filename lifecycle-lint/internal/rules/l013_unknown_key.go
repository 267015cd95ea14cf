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
		"Uma chave mal escrita não faz nada, e quem lê o arquivo acha que faz. As chaves que começam com `x-` são livres, para anotações e âncoras.",
		"A misspelt key does nothing, while whoever reads the file believes it does. Keys that start with `x-` are free, for notes and anchors."),
	Bad: `id: onboarding
holdot: 0.1
`,
	Good: `id: onboarding
holdout: 0.1
x-reviewed: January
`,
	Check: func(p *Pass) { reportProblems(p, journey.UnknownKey) },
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
