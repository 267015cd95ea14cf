package validator

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"example.com/lifecycle/lifecycle-lint/lint"
	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/journey"
	"example.com/lifecycle/pkg/suggest"
	"example.com/lifecycle/segment-brief/internal/cohort"
	"example.com/lifecycle/segment-brief/internal/warehouse"
)

// A holdout outside these shares is one in name only, or leaves most people untreated.
const minHoldout, maxHoldout = 0.01, 0.5

// checkAudience counts the people that the filters select.
func (v Validator) checkAudience(ctx context.Context, verdict *Verdict) (err error) {
	filters := verdict.Journey.Audience.Filters
	if fault := v.filterFault(filters); fault != nil {
		verdict.rejectFilter(fault, i18n.M("Use colunas de customer_base e, para a janela, uma data ou %s.", "Use columns of customer_base and, for the window, a date or %s.", cohort.EnteredSegment))
		return nil
	}
	values, err := v.Base.Warehouse.Values(ctx, warehouse.BaseTable)
	if err != nil {
		return err
	}
	checkValues(verdict, filters, values)
	if verdict.Cohort, err = v.Base.Select(ctx, filters); err != nil {
		return err
	}
	if verdict.Audience, err = v.Base.Reach(ctx, verdict.Cohort.Where, cohort.Entered(filters)); err != nil {
		return err
	}
	widen := i18n.M("Tire ou alargue um filtro, e confira com cohort_size.", "Drop or widen a filter, and check with cohort_size.")
	switch n := verdict.Cohort.Inside.N; {
	case n < cohort.Floor:
		verdict.reject("V002", i18n.M("Coorte abaixo do piso de amostra", "Cohort below the sample floor"),
			i18n.M("Os filtros selecionam %d pessoas com desfecho conhecido; o piso é %d.", "The filters select %d people with a known outcome; the floor is %d.", n, cohort.Floor), widen)
	case verdict.Audience.People == 0:
		verdict.reject("V003", i18n.M("Ninguém ao alcance", "Nobody left to reach"),
			i18n.M("Hoje nenhum cliente ao alcance atende aos filtros.", "No customer who can still be reached meets the filters today."), widen)
	}
	return nil
}

func (v *Verdict) rejectFilter(fault error, fix i18n.Message) {
	v.reject("V001", i18n.M("Filtro que os dados não sustentam", "Filter that the data cannot answer"), i18n.M("%v", "%v", fault), fix)
}

// checkValues catches a misspelt category, which in not_equals would quietly keep nobody out.
func checkValues(verdict *Verdict, filters []journey.Filter, values map[string][]string) {
	for _, f := range filters {
		checkValues(verdict, f.AnyOf, values)
		known := values[f.Field]
		for _, value := range f.Values {
			if len(known) == 0 || f.Op == journey.Contains || slices.Contains(known, value) {
				continue
			}
			fix := i18n.M("Veja os valores com run_sql.", "List its values with run_sql.")
			if near, ok := suggest.Nearest(value, known); ok {
				fix = i18n.M("Quis dizer %q?", "Did you mean %q?", near)
			}
			verdict.rejectFilter(i18n.M("ninguém tem %s = %q", "nobody has %s = %q", f.Field, value), fix)
		}
	}
}

func (v Validator) filterFault(filters []journey.Filter) error {
	if _, err := v.Base.Where(filters); err != nil {
		return err
	}
	day := v.Base.KnownOnDay(filters)
	for _, f := range filters {
		if days, ok := windowDays(f); ok && f.Field == v.Base.Signup && days < float64(day) {
			return i18n.M("a janela em %q fecha antes do dia %d, quando se sabe quem atende aos outros filtros, e ninguém entraria",
				"the window on %q closes before day %d, when it is known who meets the other filters, so nobody would enter", f.Field, day)
		}
	}
	fields := append(fieldsOf(filters), cohort.Entered(filters))
	if slices.Contains(fields, v.Base.Outcome) {
		return i18n.M("%q é o próprio desfecho", "%q is the outcome itself", v.Base.Outcome)
	}
	for _, column := range v.Base.Excluded() {
		if slices.Contains(fields, column.Name) && !v.Base.Filterable(column) {
			return i18n.M("%q ficou fora da análise: %s", "%q is left out of the analysis: %s", column.Name, column.Why)
		}
	}
	return nil
}

func windowDays(f journey.Filter) (days float64, ok bool) {
	length, err := strconv.ParseFloat(strings.Join(f.Values, " "), 64)
	if f.Op == journey.WithinHours {
		length /= 24
	}
	return length, err == nil && f.Op.HasWindow()
}

// checkTest makes sure that there is something to measure, and somebody to measure it against.
func checkTest(verdict *Verdict) {
	j := verdict.Journey
	if j.Holdout != 0 && (j.Holdout < minHoldout || j.Holdout > maxHoldout) {
		verdict.reject("V004", i18n.M("Holdout fora do intervalo útil", "Holdout outside the useful range"),
			i18n.M("O holdout é %g.", "The holdout is %g.", j.Holdout),
			i18n.M("Use um valor entre %g e %g.", "Use a value from %g to %g.", minHoldout, maxHoldout))
	}
	if !slices.ContainsFunc(verdict.Timeline.Sends, func(s lint.Send) bool { return !s.Step.Draft }) {
		verdict.reject("V005", i18n.M("Jornada sem mensagem", "Journey with no message"),
			i18n.M("Nenhuma mensagem chega a ser enviada.", "No message is ever sent."),
			i18n.M("Inclua um passo do tipo message antes da saída.", "Add a step of type message before the exit."))
	}
}
