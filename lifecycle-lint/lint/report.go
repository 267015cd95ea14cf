package lint

import (
	"slices"
	"sort"

	"example.com/lifecycle/lifecycle-lint/internal/phrase"
	"example.com/lifecycle/lifecycle-lint/internal/rules"
	"example.com/lifecycle/pkg/finding"
	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/journey"
)

// Report is the audit of some files.
type Report struct {
	Journeys []*journey.Journey
	Findings []*finding.Finding // by file and position, the unreadable files among them
	Ignored  int                // findings that a comment silenced
	Notes    []journey.Note     // what was not checked
}

// Audit audits the journeys, obeys their ignore comments, and notes what it did not check.
func (in *Input) Audit(config Config) *Report {
	r := &Report{Journeys: in.Journeys, Findings: append(Audit(in.Journeys, config), in.Unreadable...)}
	if len(in.Unreadable) > 0 {
		finding.Sort(r.Findings)
	}
	r.noteLimits(in, config)
	r.obey(in.Ignores)
	r.Notes = append(r.Notes, in.Notes...)
	return r
}

func (r *Report) note(pos finding.Position, text i18n.Message) {
	r.Notes = append(r.Notes, journey.Note{Pos: pos, Text: text})
}

func (r *Report) noteLimits(in *Input, config Config) {
	var (
		exports, idleExports int
		idle                 []string
	)
	for _, j := range in.Journeys {
		live := j.Live() || config.IncludeDrafts
		switch {
		case j.Imported() && !live:
			exports, idleExports = exports+1, idleExports+1
		case j.Imported():
			exports++
		case !live:
			idle = append(idle, j.ID)
		}
	}
	about := func(names []string, pt, en string) {
		if len(names) > 0 {
			r.note(finding.Position{}, i18n.M(pt, en, phrase.Some(names, len(names))))
		}
	}
	about(idle,
		"Fora do ar, e por isso só com as regras de estrutura (`--include-drafts` aplica todas): %s.",
		"Not live, and so given only the rules on structure (`--include-drafts` applies all): %s.")
	// Their ids are long, and a platform's user knows which flows are off.
	if idleExports > 0 {
		r.note(finding.Position{}, i18n.M(
			"L020, L023 e as regras entre jornadas, em %s sem a marca de ativo; `--include-drafts` as aplica.",
			"L020, L023 and the rules between journeys, on %s not marked live; `--include-drafts` applies them.",
			i18n.Count(idleExports, "exportação", "exportações", "export", "exports")))
	}
	if exports > 0 {
		r.note(finding.Position{}, i18n.M(
			"Uma exportação não traz saídas, supressões, grupo de controle, métrica nem tamanho de audiência (L001, L004, L005, L008, L009), nem as campanhas avulsas e o corpo dos modelos de e-mail.",
			"An export does not state exits, suppressions, a control group, a metric or an audience size (L001, L004, L005, L008, L009), nor one-off campaigns and the bodies of e-mail templates."))
	}
	about(config.DisabledRules, "Regras desligadas na configuração: %s.", "Rules disabled in the config: %s.")
	about(in.Passed, "Arquivos que não são jornadas: %s.", "Files that are not journeys: %s.")
}

// obey drops the findings that comments silence, and notes each comment that names no rule.
func (r *Report) obey(ignores []journey.Ignore) {
	if len(ignores) == 0 {
		return
	}
	type fileRule struct{ file, rule string }
	candidates := map[fileRule][]*finding.Finding{}
	for _, f := range r.Findings {
		key := fileRule{f.Pos.File, f.RuleID}
		candidates[key] = append(candidates[key], f)
	}
	silenced := map[*finding.Finding]bool{}
	for _, ignore := range ignores {
		rule := rules.Find(ignore.RuleID)
		if rule == nil {
			r.note(ignore.Pos, i18n.M("Este comentário não silencia nada: %s", "This comment silences nothing: %s", rules.Unknown(ignore.RuleID)))
			continue
		}
		findings := candidates[fileRule{ignore.Pos.File, rule.ID}]
		hit := onLines(findings, ignore.Line, ignore.Line)
		if len(hit) == 0 {
			hit = onLines(findings, ignore.From, ignore.To)
		}
		if len(hit) == 0 {
			r.note(ignore.Pos, i18n.M("Não há achado de %s aqui para este comentário silenciar.", "There is no %s finding here for this comment to silence.", rule.ID))
		}
		for _, f := range hit {
			silenced[f] = true
		}
	}
	r.Findings, r.Ignored = slices.DeleteFunc(r.Findings, func(f *finding.Finding) bool { return silenced[f] }), len(silenced)
}

// onLines cuts a range of lines out of one file's findings, which are in order.
func onLines(findings []*finding.Finding, from, to int) []*finding.Finding {
	first := sort.Search(len(findings), func(i int) bool { return findings[i].Pos.Line >= from })
	last := sort.Search(len(findings), func(i int) bool { return findings[i].Pos.Line > to })
	return findings[first:last]
}
