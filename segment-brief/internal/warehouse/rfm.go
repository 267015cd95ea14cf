package warehouse

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/segment-brief/internal/engine"
	"example.com/lifecycle/segment-brief/internal/rfm"
	"example.com/lifecycle/segment-brief/internal/roles"
)

var scoring = i18n.M("calculando o RFM", "scoring RFM")

// scores builds RFMTable once, from the activity that Customers reduced if it has been called.
func (w *Warehouse) scores(ctx context.Context) (*relation, error) {
	if r := w.relation(RFMTable); r != nil {
		return r, nil
	}
	defer w.loader.Progress(scoring)()
	if w.activity == nil {
		from, err := w.activityRows(ctx)
		if err != nil {
			return nil, err
		}
		if _, err := w.reduce(ctx, from); err != nil {
			return nil, err
		}
	}
	if order := w.roles.Order; order != nil {
		w.note(i18n.M("no RFM, a frequência conta linhas, e um pedido (%s) pode ter várias", "in RFM, frequency counts rows, and an order (%s) may have several", order.Name))
	}
	// Rounding makes equal sums equal, whatever the order in which they were added.
	from := fmt.Sprintf("(SELECT id AS customer_id, %d - last_day AS recency_days, frequency, coalesce(round(monetary, 6), 0) AS monetary FROM %s)",
		w.activity.lastDay, w.activity.From)
	scored, err := rfm.Scored(ctx, w.db, from)
	if err != nil {
		return nil, err
	}
	return w.exposeDerived(ctx, RFMTable, "customer_id", scored)
}

// RFM describes the customers that meet a condition, which is checked as by Where. Scores are
// always those of the whole base.
func (w *Warehouse) RFM(ctx context.Context, condition string) (*rfm.Summary, error) {
	if w.roles.Activity == nil {
		return nil, ErrNoActivity
	}
	from, shown := RFMTable, RFMTable
	if strings.TrimSpace(condition) != "" {
		table := BaseTable
		if w.Shape() == Orders {
			table = AudienceTable // scores are as of today, and so are its features
		}
		predicate, err := w.whereOn(ctx, table, condition)
		if err != nil {
			return nil, err
		}
		id := Ident(w.customers.ID)
		if w.roles.ID != nil && w.privacy.secret == "" {
			id = roles.JoinKey(w.roles.ID, w.roles.Customer)
		}
		among := fmt.Sprintf(" WHERE customer_id IN (SELECT %s FROM %s WHERE ", id, table)
		from, shown = from+among+predicate+")", shown+among+condition+")"
	}
	if _, err := w.scores(ctx); err != nil {
		return nil, err
	}
	summary, err := rfm.Summarize(ctx, w.db, from)
	if err != nil {
		return nil, err
	}
	summary.AsOf, summary.HasAmount = engine.Day(w.activity.lastDay), w.roles.Amount != nil
	summary.SQL = "SELECT r, f, count(*) AS customers FROM " + shown + " GROUP BY r, f ORDER BY r, f"
	return summary, nil
}

// WriteRFM writes every customer's scores as CSV, with their real ids.
func (w *Warehouse) WriteRFM(ctx context.Context, out io.Writer) error {
	scores, err := w.scores(ctx)
	if err != nil {
		return err
	}
	id := "customer_id"
	if w.roles.Customer.Kind == Text { // a spreadsheet would run an id that starts like a formula
		id = `CASE WHEN left(customer_id::VARCHAR, 1) IN ('=', '+', '-', '@', chr(9), chr(13)) THEN '''' ELSE '' END || customer_id`
	}
	path := filepath.Join(w.loader.Scratch, "rfm.csv")
	query := fmt.Sprintf("SELECT %s AS customer_id, recency_days, frequency, monetary, r, f, m, segment FROM %s AS scores ORDER BY scores.customer_id", id, scores.from)
	done := w.loader.Progress(scoring)
	err = w.db.Run(ctx, "COPY ("+query+") TO "+Literal(path))
	if done(); err != nil {
		return err
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.Copy(out, file)
	return err
}
