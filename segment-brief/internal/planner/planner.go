// Package planner answers a question with no model. It reads the columns and values
// that the question names, and drives the same tools and validator that a model does.
package planner

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"example.com/lifecycle/pkg/cmdline"
	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/segment-brief/internal/agent"
	"example.com/lifecycle/segment-brief/internal/router"
	"example.com/lifecycle/segment-brief/internal/tools"
	"example.com/lifecycle/segment-brief/internal/warehouse"
)

// Offline is the provider.
type Offline struct{}

// Name is the provider's name in a record.
func (Offline) Name() string { return "offline" }

// plan is one question being answered.
type plan struct {
	agent.Task
	*reading
	lang       i18n.Lang
	paragraphs []string
}

// Answer plans and makes the calls, and says what it could not read.
func (Offline) Answer(ctx context.Context, task agent.Task) (answer agent.Answer, err error) {
	p := &plan{Task: task, lang: task.Tools.Lang}
	switch task.Tools.Route.Intent {
	case router.Propose:
		err = p.propose(ctx)
	case router.Diagnose:
		err = p.diagnose(ctx)
	default:
		err = p.explore(ctx)
	}
	if err != nil {
		return answer, err
	}
	answer.Text = strings.Join(p.paragraphs, "\n\n")
	if ignored := p.ignored(); len(ignored) > 0 {
		answer.Notes = append(answer.Notes, i18n.M(
			"A resposta não leva em conta: %s. O planejador offline só lê nomes de colunas e valores; o resto precisa de um modelo (--model).",
			"The answer takes no account of: %s. The offline planner reads only column names and values; the rest needs a model (--model).",
			strings.Join(ignored, ", ")))
	}
	return answer, nil
}

func (p *plan) say(pt, en string, args ...any) {
	p.paragraphs = append(p.paragraphs, p.lang.T(pt, en, args...))
}

// show adds a table whose first columns, as many as labels, are set to the left.
func (p *plan) show(labels int, rows [][]string) {
	align := strings.Repeat("l", labels) + strings.Repeat("r", len(rows[0]))
	p.paragraphs = append(p.paragraphs, strings.TrimRight(cmdline.Table(align, rows), "\n"))
}

// readBase reads the question against the customers' features.
func (p *plan) readBase(ctx context.Context) error {
	var fields []field
	if base := p.Tools.Base; base != nil {
		values, err := p.Tools.Data.Values(ctx, warehouse.BaseTable)
		if err != nil {
			return err
		}
		for _, f := range base.Features {
			fields = append(fields, field{f.Name, f.Kind == warehouse.Number, values[f.Name]})
		}
	}
	p.reading = read(p.Question, fields)
	p.says(lapseWords)
	if base := p.Tools.Base; base != nil && base.KnownOnDay(p.filters) == 7 {
		p.says("primeira semana,first week")
	}
	return nil
}

func (p *plan) query(ctx context.Context, sql string) (*warehouse.Result, error) {
	return tools.Use[warehouse.Result](ctx, p.Tools, router.RunSQL, map[string]string{"query": sql})
}

func (p *plan) size(ctx context.Context, where string) (*tools.Size, error) {
	return tools.Use[tools.Size](ctx, p.Tools, router.CohortSize, map[string]string{"where": where})
}

func (p *plan) quintiles(ctx context.Context, where string) (*tools.Quintiles, error) {
	return tools.Use[tools.Quintiles](ctx, p.Tools, router.RFM, map[string]string{"segment": where})
}

func (p *plan) sayIfCut(result *warehouse.Result) {
	if result.Truncated {
		p.say("Só as primeiras %d linhas aparecem.", "Only the first %d rows are shown.", len(result.Rows))
	}
}

// text gives a result's cell as a label.
func (p *plan) text(cell any) string {
	if cell == nil {
		return p.lang.T("(em branco)", "(blank)")
	}
	return fmt.Sprint(cell)
}

func number(cell any) float64 {
	digits, _ := cell.(json.Number)
	x, _ := digits.Float64() // NULL reads as zero
	return x
}

func idents(names []string) []string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = warehouse.Ident(name)
	}
	return quoted
}
