package rfm

import (
	"slices"

	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/segment-brief/internal/engine"
)

// area is a rectangle of the grid of recency and frequency scores.
type area struct {
	name                   string
	pt, en                 string
	rFrom, rTo, fFrom, fTo int
}

// areas cover the grid, best customers first.
var areas = []area{
	{"champions", "Campeões", "Champions", 5, 5, 4, 5},
	{"loyal", "Fiéis", "Loyal", 3, 4, 4, 5},
	{"potential_loyalists", "Fiéis em potencial", "Potential loyalists", 4, 5, 2, 3},
	{"new", "Novos", "New", 5, 5, 1, 1},
	{"promising", "Promissores", "Promising", 4, 4, 1, 1},
	{"need_attention", "Precisam de atenção", "Need attention", 3, 3, 3, 3},
	{"about_to_sleep", "Quase dormentes", "About to sleep", 3, 3, 1, 2},
	{"cant_lose", "Não podemos perder", "Can't lose", 1, 2, 5, 5},
	{"at_risk", "Em risco", "At risk", 1, 2, 3, 4},
	{"hibernating", "Hibernando", "Hibernating", 1, 2, 1, 2},
}

func (a area) holds(r, f int) bool {
	return a.rFrom <= r && r <= a.rTo && a.fFrom <= f && f <= a.fTo
}

func (a area) label() i18n.Message {
	return i18n.M(a.pt, a.en)
}

// segmentSQL names a row's segment from its columns r and f.
func segmentSQL() string {
	names := make([]string, 25)
	for i := range names {
		names[i] = areas[slices.IndexFunc(areas, func(a area) bool { return a.holds(1+i/5, 1+i%5) })].name
	}
	return "[" + engine.Literals(names) + "][5 * (r - 1) + f]"
}
