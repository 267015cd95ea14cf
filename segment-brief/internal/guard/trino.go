package guard

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"example.com/lifecycle/segment-brief/internal/engine"
)

var (
	quotedOrComment = regexp.MustCompile(`'[^']*'|"[^"]*"|--[^\r\n]*`)
	leadingWith     = regexp.MustCompile(`(?i)^with(\s+recursive)?\b`)
)

// RunOnTrino runs a job on the server. Its views go in front of the query as WITH tables, which
// also makes Trino refuse anything but a query. The memory limit there is the server's own.
func RunOnTrino(ctx context.Context, db *engine.DB, job Job) (*Result, error) {
	query, err := withViews(job)
	if err != nil {
		return nil, err
	}
	limits := job.Limits.withDefaults()
	limited, cancel := context.WithTimeoutCause(ctx, limits.Time, limits.tooSlow())
	defer cancel()
	// The server enforces the limit too, in case this process dies first.
	session := sql.Named("X-Trino-Session", fmt.Sprintf("query_max_run_time=%ds", int(limits.Time.Seconds())+2))
	rows, err := db.QueryContext(limited, query, session)
	if err != nil {
		return nil, cmp.Or(context.Cause(limited), err)
	}
	defer rows.Close()
	result, err := readRows(rows)
	if err != nil {
		return nil, cmp.Or(context.Cause(limited), err)
	}
	return result, nil
}

func withViews(job Job) (string, error) {
	// DuckDB's parser vetted the text, so what the two engines would cut up differently is refused.
	bare := quotedOrComment.ReplaceAllString(job.Query, " ")
	if strings.ContainsAny(bare, "$`") || strings.Contains(bare, "/*") || strings.Contains(job.Query, `\'`) {
		return "", errors.New(`on Trino, a query may not hold /* comments */, $, backquotes or \'`)
	}
	query := quotedOrComment.ReplaceAllStringFunc(job.Query, func(part string) string {
		if strings.HasPrefix(part, "--") {
			return ""
		}
		return part
	})
	query = strings.Trim(query, "; \t\r\n")
	views := make([]string, len(job.Views))
	for i, view := range job.Views {
		views[i] = engine.Ident(view.Name) + " AS (" + view.SQL + ")"
	}
	if with := leadingWith.FindString(query); with != "" {
		return with + " " + strings.Join(views, ", ") + "," + query[len(with):], nil
	}
	return "WITH " + strings.Join(views, ", ") + " " + query, nil
}

func readRows(rows *sql.Rows) (*Result, error) {
	types, err := rows.ColumnTypes()
	if err != nil {
		return nil, err
	}
	result := &Result{Rows: [][]any{}}
	kinds, row, targets := make([]engine.Kind, len(types)), make([]driver.Value, len(types)), make([]any, len(types))
	for i, column := range types {
		result.Columns = append(result.Columns, column.Name())
		kinds[i], targets[i] = engine.NewColumn("", column.DatabaseTypeName()).Kind, (*any)(&row[i])
	}
	for !result.Truncated && rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return nil, err
		}
		for i, value := range row {
			if moment, ok := value.(time.Time); ok && strings.EqualFold(types[i].DatabaseTypeName(), "date") {
				row[i] = moment.Format(time.DateOnly)
			} else if ok {
				row[i] = moment.Format("2006-01-02 15:04:05.999999")
			} else if value != nil {
				row[i] = fmt.Sprint(value)
			}
		}
		result.add(row, kinds)
	}
	return result, rows.Err()
}
