package cohort

import (
	"fmt"

	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/stats"
	"example.com/lifecycle/pkg/textfile"
	"example.com/lifecycle/segment-brief/internal/header"
	"example.com/lifecycle/segment-brief/internal/warehouse"
)

// Outcomes that one would want more of.
const (
	staying    header.Vocabulary = "ativo ativa active retained retido retida renewed renovou stayed ficou"
	converting header.Vocabulary = "conver* comprou purchased bought visit* clicked clicou responded respondeu"
)

// outcomeIs reports whether a table's outcome is a yes in a column that is named with one of these words.
func (b *Base) outcomeIs(names header.Vocabulary) bool {
	words := textfile.Words(b.Definition.Error())
	return b.Shape == warehouse.OneTable && names.In(b.Outcome) && !header.Vocabulary("nao not non no sem never").In(b.Outcome) && truth[words[len(words)-1]] == "true"
}

// OutcomeIsGood reports whether the outcome's name says that more of it is better.
func (b *Base) OutcomeIsGood() bool { return b.outcomeIs(staying) || b.outcomeIs(converting) }

// Better is the way that a journey should move the rate.
func (b *Base) Better() stats.Direction {
	if b.OutcomeIsGood() {
		return stats.Up
	}
	return stats.Down
}

// CheckOutcome refuses an outcome that says who stayed: a journey built on it would go to those who left.
func (b *Base) CheckOutcome() error {
	if b.outcomeIs(staying) {
		return fmt.Errorf("%w says who stayed, and a journey needs to know who left; name the other value with --outcome %s=VALUE", b.Definition, b.Outcome)
	}
	return nil
}

// RateName is what a report calls the outcome.
func (b *Base) RateName() i18n.Message {
	if b.Shape == warehouse.Orders {
		return i18n.M("não recompra", "lapse")
	}
	if b.OutcomeIsGood() {
		return i18n.Verbatim(b.Outcome)
	}
	return i18n.M("churn", "churn")
}

// Meaning says, as a sentence, what counts as the outcome.
func (b *Base) Meaning() i18n.Message {
	if b.OutcomeIsGood() {
		return i18n.M("Desfecho: %s, tomado como bom: as coortes são as que mais o têm.", "Outcome: %s, taken as a good one: the cohorts are those that have it most.", b.Definition)
	}
	if b.Shape == warehouse.OneTable {
		return i18n.M("Conta como churn: %s.", "Counted as churn: %s.", b.Definition)
	}
	return i18n.M("Definição de %s.", "Definition of %s.", b.Definition)
}
