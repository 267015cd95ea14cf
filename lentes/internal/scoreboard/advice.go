package scoreboard

import (
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"example.com/lifecycle/lentes/internal/check"
	"example.com/lifecycle/lentes/internal/fixture"
	"example.com/lifecycle/lentes/internal/lens"
	"example.com/lifecycle/pkg/i18n"
)

// oldAfter is about as long as a provider keeps a model unchanged.
const oldAfter = 90 * 24 * time.Hour

// notes say what a reader should know of a version's fixtures, and what to do.
func notes(set *fixture.Set, v *Version, options Options) (notes []i18n.Message) {
	note := func(pt, en string, args ...any) { notes = append(notes, i18n.M(pt, en, args...)) }
	if age := options.Now.Sub(v.Recorded); age > oldAfter && !v.Recorded.IsZero() && !v.Sample {
		note("as fixtures de %s têm %d dias; 'lentes drift' mostra se o modelo ainda responde assim",
			"the fixtures of %s are %d days old; 'lentes drift' shows whether the model still answers that way", v.ID, int(age.Hours()/24))
	}
	if len(v.Edited) > 0 {
		note("%s: a fixture de %s foi alterada depois de gravada; 'lentes record --all' pede de novo o que o modelo responde",
			"%s: the fixture of %s was changed after it was recorded; 'lentes record --all' asks the model again", v.ID, check.Excerpt(strings.Join(v.Edited, ", ")))
	}
	if len(v.Without) > 0 {
		note("%s recusa %s, e foi gravado sem isso", "%s refuses %s, and was recorded without it", v.Model, i18n.List(v.Without))
	}
	if v.Current && v.Code.Total() == 0 && !options.FailOnJudge {
		note("não há check da família codigo, então nada trava sem --fail-on juiz", "there is no check of family codigo, so nothing gates without --fail-on juiz")
	}
	if v.Model == lens.SampleModel && v.Lacking != (Lacking{}) {
		note("%q não é um modelo de verdade; antes de gravar, ponha o seu em provenance.modelo",
			"%q is not a real model; before you record, put yours in provenance.modelo", v.Model)
	}
	unlocked := slices.ContainsFunc(v.Locks, func(l Lock) bool { return l.Check != "" && l.Status == check.Fail })
	if !unlocked && v.Lacking.Missing == 0 {
		return notes
	}
	models := fixture.Models(set.Lens, set.Version)
	others := slices.DeleteFunc(slices.Clone(models), func(model string) bool { return model == v.Model })
	switch {
	case len(others) == 0:
	case unlocked:
		note("para manter %s no modelo com que falhava, acrescente 'modelo: %s' a essa versão",
			"to keep %s on the model that it failed with, add 'modelo: %s' to that version", v.ID, strings.Join(others, options.Lang.T("' ou 'modelo: ", "' or 'modelo: ")))
	case len(others) == len(models):
		note("não há fixtures de %s, mas há de %s; escolha com --model ou provenance.modelo",
			"there are no fixtures of %s, but there are of %s; choose with --model or provenance.modelo", v.Model, i18n.List(others))
	}
	return notes
}

// remedy is the command that records just what this selection lacks.
func remedy(l *lens.Lens, options Options) string {
	command := "lentes record " + shellWord(l.Path)
	if l.Builtin {
		command = "lentes new " + l.ID + " --from " + l.ID + " && " + command
	}
	for _, flag := range [][2]string{{"version", options.Version}, {"model", options.Model}, {"judge-model", options.Judge}} {
		if flag[1] != "" {
			command += " --" + flag[0] + " " + shellWord(flag[1])
		}
	}
	if options.Repeats > 1 {
		command += " --repeat " + strconv.Itoa(options.Repeats)
	}
	return command
}

func shellWord(text string) string {
	special := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("/._-:@+", r)
	}
	if !strings.ContainsFunc(text, special) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
