package warehouse

import (
	"context"
	"database/sql/driver"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/segment-brief/internal/engine"
)

// Frame is rows of BaseTable, column by column.
type Frame struct {
	Outcome []bool
	Vectors []Vector
}

// Vector is one feature's values: Numbers for a number, and otherwise Codes into Levels.
type Vector struct {
	Feature
	Numbers []float64 // NaN where blank
	Codes   []int32   // -1 where blank
	Levels  []string
}

// Frame reads the features of the rows that meet a trusted predicate.
func (w *Warehouse) Frame(ctx context.Context, predicate string) (*Frame, error) {
	customers, err := w.Customers(ctx)
	if err != nil {
		return nil, err
	}
	defer w.loader.Progress(i18n.M("lendo os atributos", "reading the features"))()
	from, count := BaseTable, customers.Rows
	if predicate != "TRUE" { // stored, so that every reader meets the rows in the same order
		chosen, err := w.loader.Keep(ctx, "", w.db, "FROM "+BaseTable+" WHERE "+predicate)
		if err != nil {
			return nil, err
		}
		from, count = chosen.From, chosen.Rows
	}
	features := append(slices.Clone(customers.Features), Feature{Name: customers.Outcome, Kind: Boolean})
	vectors := make([]Vector, len(features))
	// One reader fetches on one core, so a large table is shared out by column.
	shares := make([][]*Vector, min(runtime.GOMAXPROCS(0), len(features), 1+count/50_000))
	for i, feature := range features {
		vectors[i] = Vector{Feature: feature, Levels: customers.levels[feature.Name]}
		shares[i%len(shares)] = append(shares[i%len(shares)], &vectors[i])
	}
	var readers errgroup.Group
	for _, share := range shares {
		readers.Go(func() error { return w.fill(ctx, from, count, share) })
	}
	if err := readers.Wait(); err != nil {
		return nil, err
	}
	frame := &Frame{Outcome: make([]bool, count), Vectors: vectors[:len(vectors)-1]}
	for i, code := range vectors[len(vectors)-1].Codes {
		frame.Outcome[i] = code == 1
	}
	return frame, nil
}

func (w *Warehouse) fill(ctx context.Context, from string, count int, vectors []*Vector) error {
	cells, filling := make([]string, len(vectors)), make([]Vector, len(vectors)) // a copy shares no cache line with another reader
	for i, vector := range vectors {
		cell := Ident(vector.Name)
		switch vector.Kind {
		case Number:
			vector.Numbers, cells[i] = make([]float64, 0, count), "CAST("+cell+" AS DOUBLE)"
		case Boolean:
			vector.Codes, vector.Levels, cells[i] = make([]int32, 0, count), []string{"false", "true"}, "CAST("+cell+" AS INTEGER)"
		default: // as codes, text crosses into Go with no string to allocate
			vector.Codes = make([]int32, 0, count)
			cells[i] = fmt.Sprintf("CAST(enum_code(CAST(%s AS ENUM(%s))) AS INTEGER)", cell, engine.Literals(vector.Levels))
		}
		filling[i] = *vector
	}
	err := w.db.Each(ctx, "SELECT "+strings.Join(cells, ", ")+" FROM "+from, func(row []driver.Value) error {
		for i, value := range row {
			filling[i].append(value)
		}
		return nil
	})
	for i, vector := range vectors {
		*vector = filling[i]
	}
	return err
}

func (v *Vector) append(value driver.Value) {
	switch value := value.(type) {
	case float64:
		v.Numbers = append(v.Numbers, value)
	case int32:
		v.Codes = append(v.Codes, value)
	default:
		if v.Kind == Number {
			v.Numbers = append(v.Numbers, math.NaN())
		} else {
			v.Codes = append(v.Codes, -1)
		}
	}
}
