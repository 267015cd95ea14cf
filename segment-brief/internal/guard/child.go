package guard

import (
	"context"
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"

	"example.com/lifecycle/segment-brief/internal/engine"
)

const childVariable = "SEGMENT_BRIEF_QUERY_PROCESS"

// The child is this same program. Taking over in init makes that true of any binary that can
// call Run, test binaries included.
func init() {
	if os.Getenv(childVariable) == "" {
		return
	}
	var job Job
	var answer reply
	err := json.NewDecoder(os.Stdin).Decode(&job)
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		os.Exit(1) // the parent is gone, and the limits with it
	}()
	if err == nil {
		answer.Result, err = job.run(context.Background())
	}
	if err != nil {
		answer.Error = job.explain(err)
	}
	_ = json.NewEncoder(os.Stdout).Encode(answer) // the parent reports a missing answer
	os.Exit(0)
}

func (job Job) run(ctx context.Context) (*Result, error) {
	// Below the hard limit, so that most large queries end with DuckDB's own error.
	db, err := engine.OpenLocal(ctx, fmt.Sprintf("memory_limit=%dMiB", job.Limits.MemoryMB*3/4))
	if err != nil {
		return nil, err
	}
	var files, views []string
	if job.Output != "" {
		files = append(files, job.Output)
	}
	for _, view := range job.Views {
		views = append(views, "CREATE VIEW "+engine.Ident(view.Name)+" AS "+view.SQL)
		if view.File != "" {
			files = append(files, view.File)
		}
	}
	lock := []string{"SET temp_directory = ''", "SET allowed_paths = [" + engine.Literals(files) + "]", "SET enable_external_access = false", "SET lock_configuration = true"}
	if err := db.Run(ctx, append(lock, views...)...); err != nil {
		return nil, err
	}
	from := "query(" + engine.Literal(job.Query) + ")"
	if job.Output != "" {
		return nil, db.Run(ctx, "COPY (FROM "+from+") TO "+engine.Literal(job.Output)+" (FORMAT parquet, USE_TMP_FILE false)")
	}
	return firstRows(ctx, db, from)
}

func firstRows(ctx context.Context, db *engine.DB, from string) (*Result, error) {
	var kinds []engine.Kind
	result := &Result{Rows: [][]any{}}
	err := db.Each(ctx, "DESCRIBE FROM "+from, func(row []driver.Value) error {
		column := engine.NewColumn(row[0].(string), row[1].(string))
		result.Columns, kinds = append(result.Columns, column.Name), append(kinds, column.Kind)
		return nil
	})
	if err != nil {
		return nil, err
	}
	if len(kinds) > MaxColumns {
		return nil, fmt.Errorf("the query has %d columns, and the limit is %d", len(kinds), MaxColumns)
	}
	// The driver builds a whole result before it gives the first row, so the cuts are made in SQL.
	query := fmt.Sprintf("SELECT left(COLUMNS(*)::VARCHAR, %d) FROM %s LIMIT %d", maxCell+1, from, MaxRows+1)
	return result, db.Each(ctx, query, func(row []driver.Value) error {
		result.add(row, kinds)
		return nil
	})
}

// add appends a row whose cells are text or nil, or marks the result as cut.
func (r *Result) add(row []driver.Value, kinds []engine.Kind) {
	if r.Truncated = len(r.Rows) == MaxRows; r.Truncated {
		return
	}
	cells := make([]any, len(row))
	for i, value := range row {
		if text, ok := value.(string); ok {
			cells[i] = cell(text, kinds[i])
		}
	}
	r.Rows = append(r.Rows, cells)
}

// explain keeps the part of DuckDB's error that is about the query.
func (job Job) explain(err error) string {
	message, _, _ := strings.Cut(err.Error(), "\n\nLINE ")
	if strings.Contains(message, "Out of Memory") {
		return job.Limits.tooBig().Error()
	}
	for _, view := range job.Views {
		if view.File != "" {
			message = strings.ReplaceAll(message, view.File, view.Name)
		}
	}
	return strings.TrimSpace(message[:min(len(message), 1000)])
}
