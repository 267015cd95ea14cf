package experiment

import (
	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/stats"
)

// Verdict is what a treated arm's difference from the control amounts to.
type Verdict string

// The verdicts. Higher and Lower say which way the rate moved, not whether that is good.
const (
	TooEarly     Verdict = "too_early"
	Inconclusive Verdict = "inconclusive"
	Higher       Verdict = "higher"
	Lower        Verdict = "lower"
)

// Readout is the result of a test.
type Readout struct {
	Metric i18n.Message `json:"-"`
	// Better is the way that the rate should move; 0 when that is not known.
	Better   stats.Direction `json:"-"`
	Warnings []i18n.Message  `json:"-"`
	Amount   string          `json:"amount,omitempty"` // what Revenue adds up
	Control  string          `json:"control"`
	Arms     []Arm           `json:"arms"` // the control first
}

// Arm is one group's result.
type Arm struct {
	Name string  `json:"arm"`
	N    int     `json:"n"`
	Hits int     `json:"hits"`
	Rate float64 `json:"rate"`
	*Lift
	Verdict Verdict  `json:"verdict,omitempty"`
	Revenue *Revenue `json:"revenue,omitempty"`
}

// Lift is an arm minus the control, with its 95% interval.
type Lift struct {
	Estimate float64 `json:"lift"`
	Low      float64 `json:"low"`
	High     float64 `json:"high"`
	P        float64 `json:"p"`
}

// Revenue is an arm's amount for each person in it, buyer or not.
type Revenue struct {
	PerPerson float64 `json:"per_person"`
	*Lift
}

// Tally is what was observed in one arm.
type Tally struct {
	Name    string
	Outcome stats.Count
	Amount  *stats.Sample // nil when the data has none
}

func liftOf(d stats.Difference) *Lift { return &Lift{d.Estimate, d.Low, d.High, d.P} }

// Compare sets each treated arm against the control. The verdicts share one 5% chance of a false alarm.
func Compare(control Tally, treated ...Tally) *Readout {
	readout := &Readout{Control: control.Name}
	for i, t := range append([]Tally{control}, treated...) {
		arm := Arm{Name: t.Name, N: t.Outcome.N, Hits: t.Outcome.Hits, Rate: t.Outcome.Rate()}
		if t.Amount != nil {
			arm.Revenue = &Revenue{PerPerson: t.Amount.Mean}
		}
		if i > 0 {
			arm.Lift = liftOf(stats.DiffProportions(t.Outcome, control.Outcome))
			arm.Verdict = verdictOf(arm.Lift, len(treated))
		}
		if i > 0 && t.Amount != nil {
			if d, ok := stats.DiffMeans(*t.Amount, *control.Amount); ok {
				arm.Revenue.Lift = liftOf(d)
			}
		}
		readout.Arms = append(readout.Arms, arm)
	}
	return readout
}

func verdictOf(lift *Lift, comparisons int) Verdict {
	switch {
	case lift.P >= stats.Alpha/float64(comparisons):
		return Inconclusive
	case lift.Estimate > 0:
		return Higher
	}
	return Lower
}

// checkSplit warns when the control's size is further from its planned share than chance explains.
func (r *Readout) checkSplit(planned float64) {
	control := stats.Count{Hits: r.Arms[0].N}
	for _, arm := range r.Arms {
		control.N += arm.N
	}
	if _, mismatch := stats.SampleRatio(control, planned); mismatch {
		r.Warnings = append(r.Warnings, i18n.M(
			"O tamanho dos braços não bate com o plano: o controle tem %s das pessoas, e o previsto era %s. Se linhas foram tiradas depois do sorteio, a comparação está enviesada.",
			"The arms' sizes do not match the plan: the control has %s of the people, and %s was planned. If rows were removed after the draw, the comparison is biased.",
			i18n.Percent(control.Rate()), i18n.Percent(planned)))
	}
}
