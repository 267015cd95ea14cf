package studio

import (
	"bytes"
	"encoding/json"
	"fmt"
	"html/template"
	"io/fs"
	"math"
	"strings"
	"sync"
	"time"

	"example.com/lifecycle/lentes/internal/grade"
	"example.com/lifecycle/lentes/internal/runs"
	"example.com/lifecycle/lentes/internal/shop"
	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/textfile"
)

// templates holds each page in each language, parsed when it is first shown.
type templates map[i18n.Lang]map[string]func() *template.Template

func parseTemplates() templates {
	names, _ := fs.Glob(files, "pages/*.html") // the pattern is valid
	all := templates{}
	for _, lang := range []i18n.Lang{i18n.PT, i18n.EN} {
		all[lang] = map[string]func() *template.Template{}
		for _, name := range names {
			page := strings.TrimSuffix(strings.TrimPrefix(name, "pages/"), ".html")
			all[lang][page] = sync.OnceValue(func() *template.Template {
				return template.Must(template.New(page).Funcs(helpers(lang)).ParseFS(files, "pages/parts/*.html", name))
			})
		}
	}
	return all
}

func helpers(l i18n.Lang) template.FuncMap {
	return template.FuncMap{
		"t":          l.T,
		"in":         func(text i18n.Localized) string { return text.In(l) },
		"count":      func(n int) string { return l.Sprintf("%d", n) },
		"percent":    func(share float64) string { return percent(share, l) },
		"decimal":    func(x float64) string { return l.Sprintf("%.2f", math.Round(100*x)/100+0) }, // adding 0 turns -0 into 0
		"hundredths": func(share float64) float64 { return 100 * share },
		"ago":        func(at time.Time) string { return ago(at).In(l) },
		"orderState": func(order shop.Order) string { return orderState(order).In(l) },
		"menu":       func() []menuGroup { return menu(l) },
		"kind":       func(kind runs.Kind) string { return runKind(kind).In(l) },
		"explain":    func(err error) string { return explain(err).In(l) },
		"chance":     func(p float64) string { return i18n.PValue(p).In(l) },
		"conversations": func(n int) i18n.Message {
			return i18n.Count(n, "conversa", "conversas", "conversation", "conversations")
		},
		"scenarios": func(n int) i18n.Message { return i18n.Count(n, "cenário", "cenários", "scenario", "scenarios") },
		"firstGaps": func(gaps []runs.Gap) []runs.Gap { return gaps[:min(len(gaps), 4)] },
		"criteria":  grade.Criteria,
		"pathOf":    conversationPath,
		"span":      func(value, low, high float64) span { return span{value, low, high} },
		"along":     along,
		"between":   func(low, high float64) string { return along(high - max(low, 0)) },
		"isTrue":    func(flag *bool) bool { return flag != nil && *flag },
		"excerpt":   textfile.Excerpt,
		"arguments": arguments,
		"json":      indented,
	}
}

type menuGroup struct {
	Title string
	Links []menuLink
}

type menuLink struct{ Section, Title string }

func menu(l i18n.Lang) []menuGroup {
	return []menuGroup{
		{l.T("Ensaiar", "Rehearse"), []menuLink{
			{"runs", l.T("Ensaios", "Rehearsals")}, {"gaps", l.T("Lacunas", "Gaps")},
			{"compare", l.T("Comparação", "Compare")}, {"calibration", l.T("Calibração", "Calibration")},
		}},
		{l.T("Agente", "Agent"), []menuLink{
			{"chat", l.T("Conversa", "Chat")}, {"sources", l.T("Fontes", "Sources")},
			{"guidance", l.T("Orientações", "Guidance")}, {"limits", l.T("Limites", "Limits")},
		}},
		{"Prompts", []menuLink{{"lenses", l.T("Placar das lentes", "Lens scoreboard")}}},
	}
}

func runKind(kind runs.Kind) i18n.Message {
	switch kind {
	case runs.Rerun:
		return i18n.M("Repetição", "Rerun")
	case runs.Baseline:
		return i18n.M("Linha de base", "Baseline")
	case runs.Import:
		return i18n.M("Importação", "Import")
	case runs.Rehearsal:
	}
	return i18n.M("Ensaio", "Rehearsal")
}

// percent shows 0% and 100% only when they are exact.
func percent(share float64, l i18n.Lang) string {
	switch {
	case share > 0.99 && share < 1-1e-9:
		return l.Sprintf("%.1f%%", math.Floor(1000*share)/10)
	case share < 0.01 && share > 1e-9:
		return l.Sprintf("%.1f%%", math.Ceil(1000*share)/10)
	}
	return l.Sprintf("%.0f%%", 100*math.Abs(share))
}

// span is an estimate with its interval.
type span struct{ Estimate, Low, High float64 }

// along is a share of a chart's width, as SVG reads it.
func along(share float64) string { return fmt.Sprintf("%.1f%%", 100*min(max(share, 0), 1)) }

// ago needs no time zone, which the server does not know for its reader.
func ago(at time.Time) i18n.Message {
	switch since := time.Since(at); {
	case since < time.Minute:
		return i18n.M("agora", "just now")
	case since < time.Hour:
		return i18n.M("há %d min", "%d min ago", int(since.Minutes()))
	case since < 24*time.Hour:
		return i18n.M("há %d h", "%d h ago", int(since.Hours()))
	default:
		return i18n.M("há %s", "%s ago", i18n.Count(int(since.Hours()/24), "dia", "dias", "day", "days"))
	}
}

func orderState(order shop.Order) i18n.Message {
	switch {
	case order.Status == shop.Cancelled:
		return i18n.M("cancelado", "cancelled")
	case order.Status == shop.Refunded:
		return i18n.M("reembolsado", "refunded")
	case !order.DeliveredAt.IsZero():
		return i18n.M("entregue %s", "delivered %s", ago(order.DeliveredAt))
	case order.Status == shop.Shipped:
		return i18n.M("enviado", "shipped")
	}
	return i18n.M("feito %s", "placed %s", ago(order.PlacedAt))
}

// arguments is a call's arguments on one line, without the outer braces.
func arguments(value json.RawMessage) string {
	return textfile.Excerpt(strings.Trim(indented(value), "{}"), 120)
}

func indented(value json.RawMessage) string {
	var text bytes.Buffer
	if json.Indent(&text, value, "", "  ") != nil {
		return string(value)
	}
	// Storing escapes these three, and the template escapes them again.
	return strings.NewReplacer(`\\`, `\\`, `\u003c`, "<", `\u003e`, ">", `\u0026`, "&").Replace(text.String())
}
