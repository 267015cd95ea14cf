// Package render prints scoreboards and comparisons. No format adds one family to the other.
package render

import (
	"slices"
	"strings"

	"example.com/lifecycle/lentes/internal/check"
	"example.com/lifecycle/lentes/internal/lens"
	"example.com/lifecycle/lentes/internal/scoreboard"
	"example.com/lifecycle/pkg/cmdline"
	"example.com/lifecycle/pkg/i18n"
)

// The sentences that more than one format uses.
var (
	legend = i18n.M("codigo: checks determinísticos. juiz: opinião de um modelo, com o viés dele. As duas famílias não se somam.",
		"codigo: deterministic checks. juiz: a model's opinion, with its bias. The two families are never summed.")
	sampleNote = i18n.M("Há fixtures de amostra: um modelo as escreveu como exemplo, vereditos inclusive. Não são gravações e não medem modelo algum.",
		"Some fixtures are model-written samples, verdicts included. They are not recordings, and they measure no model.")
	notFor   = i18n.M("não decide", "does not decide")
	toRecord = i18n.M("para gravar o que falta", "to record what is lacking")
)

func conclusion(board *scoreboard.Board) i18n.Message {
	counts := map[check.Status]int{}
	for _, l := range board.Lenses {
		counts[l.Status]++
	}
	which := i18n.Count(len(board.Lenses), "lente", "lentes", "lens", "lenses")
	if n := counts[board.Status]; n < len(board.Lenses) {
		which = i18n.M("%d de %s", "%d of %s", n, which)
	}
	switch board.Status {
	case check.Error:
		return i18n.M("Incompleto: não foi possível verificar %s.", "Incomplete: %s could not be checked.", which)
	case check.Fail:
		return i18n.M("Vermelho: a trava quebrou em %s.", "Red: the lock is broken in %s.", which)
	}
	return i18n.M("Verde: a trava se mantém em %s.", "Green: the lock holds in %s.", which)
}

func mark(status check.Status) string {
	switch status {
	case check.Pass:
		return "✓"
	case check.Fail:
		return "✗"
	}
	return "?"
}

func versionName(v *scoreboard.Version, lang i18n.Lang) string {
	if v.Current {
		return v.ID + lang.T(" (atual)", " (current)")
	}
	return v.ID
}

func modelName(v *scoreboard.Version, lang i18n.Lang) string {
	if v.Repeats > 1 {
		return lang.Sprintf("%s ×%d", v.Model, v.Repeats)
	}
	return v.Model
}

func tally(t scoreboard.Tally, lang i18n.Lang) string {
	switch {
	case t.Total() == 0:
		return "–"
	case t.Errors > 0:
		return lang.Sprintf("%d/%d (%d?)", t.Passed, t.Total(), t.Errors)
	}
	return lang.Sprintf("%d/%d", t.Passed, t.Total())
}

// judgeTally names the judge, unless the model judged itself.
func judgeTally(v *scoreboard.Version, lang i18n.Lang) string {
	if judges := strings.Join(v.Judges, ", "); judges != "" && judges != v.Model {
		return tally(v.Judge, lang) + lang.T(" por %s", " by %s", judges)
	}
	return tally(v.Judge, lang)
}

// versionTable has a heading, and a row for each version; paint may colour its mark.
func versionTable(l *scoreboard.Lens, lang i18n.Lang, paint func(check.Status, string) string) [][]string {
	rows := [][]string{{lang.T("versão", "version"), lang.T("modelo", "model"), string(lens.Code), string(lens.Judge), lang.T("trava", "lock")}}
	for _, v := range l.Versions {
		rows = append(rows, []string{
			versionName(v, lang), cmdline.OneLine(modelName(v, lang)), tally(v.Code, lang), cmdline.OneLine(judgeTally(v, lang)),
			paint(v.Status, versionMark(v)) + " " + cmdline.OneLine(standing(v, lang)),
		})
	}
	return rows
}

// standing says in a line why a version has its status.
func standing(v *scoreboard.Version, lang i18n.Lang) string {
	var reasons []string
	for _, lack := range []struct {
		n    int
		what i18n.Message
	}{
		{v.Lacking.Missing, i18n.Count(v.Lacking.Missing, "fixture ausente", "fixtures ausentes", "fixture missing", "fixtures missing")},
		{v.Lacking.Stale, i18n.Count(v.Lacking.Stale, "fixture desatualizada", "fixtures desatualizadas", "fixture stale", "fixtures stale")},
		{v.Lacking.Verdicts, i18n.Count(v.Lacking.Verdicts, "veredito por gravar", "vereditos por gravar", "verdict to record", "verdicts to record")},
	} {
		if lack.n > 0 {
			reasons = append(reasons, lack.what.In(lang))
		}
	}
	lacking := len(reasons) > 0
	for _, lock := range v.Locks {
		if lock.Status == check.Fail && lock.Gates || !lacking && lock.Status == v.Status && (lock.Gates || lock.Check != "") {
			reasons = append(reasons, lock.Detail)
		}
	}
	if len(reasons) == 0 {
		return lang.T("sem trava", "no lock")
	}
	return strings.Join(reasons, "; ")
}

// versionMark gives no tick to a version that nothing was asked of.
func versionMark(v *scoreboard.Version) string {
	if v.Status == check.Pass && !slices.ContainsFunc(v.Locks, func(l scoreboard.Lock) bool { return l.Gates }) {
		return "·"
	}
	return mark(v.Status)
}

// finding is a result that a reader should see.
type finding struct {
	caseID string
	scoreboard.Result
}

func (f finding) place(v *scoreboard.Version) string {
	return v.ID + " " + f.caseID + " · " + checkName(f.Result)
}

func (f finding) aside(lang i18n.Lang) string {
	if f.Expected {
		return lang.T(", previsto", ", expected")
	}
	return ""
}

// findings lists up to most results that did not pass, family codigo first, and
// counts the rest. Fixtures that are lacking have their own line.
func findings(v *scoreboard.Version, most int) (found []finding, more int) {
	for _, family := range []lens.Family{lens.Code, lens.Judge} {
		for _, c := range v.Cases {
			for _, r := range c.Checks {
				quiet := r.Status == check.Pass || r.Lacking || family == lens.Judge && !v.Current && !r.Expected && r.Status == check.Fail
				switch {
				case r.Family != family || quiet:
				case len(found) < most:
					found = append(found, finding{c.ID, r})
				default:
					more++
				}
			}
		}
	}
	return found, more
}

func andMore(n int, lang i18n.Lang) string {
	return lang.T("… e mais %d; --format json traz todos", "… and %d more; --format json has them all", n)
}

// spend returns latency, tokens and cost per answer.
func spend(s scoreboard.Spend, lang i18n.Lang) [3]string {
	cells := [3]string{"–", "–", "–"}
	if s.MedianMS > 0 {
		cells[0] = lang.Sprintf("%d ms (p95 %d)", s.MedianMS, s.P95MS)
	}
	if s.Tokens > 0 {
		cells[1] = lang.Sprintf("%.0f", s.Tokens)
	}
	if s.Cost != nil {
		cells[2] = lang.Sprintf("US$ %.2f", *s.Cost*1000)
	}
	return cells
}
