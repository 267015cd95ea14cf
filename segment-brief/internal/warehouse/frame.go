package warehouse

import (
	"context"
	"database/sql/driver"
	"fmt"
	"math"
	"strings"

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
	from := BaseTable + " WHERE " + predicate
	count, err := w.db.Count(ctx, from)
	if err != nil {
		return nil, err
	}
	frame := &Frame{Outcome: make([]bool, 0, count), Vectors: make([]Vector, len(customers.Features))}
	cells := []string{Ident(customers.Outcome)}
	for i, feature := range customers.Features {
		vector, cell := Vector{Feature: feature}, Ident(feature.Name)
		switch feature.Kind {
		case Number:
			vector.Numbers, cell = make([]float64, 0, count), "CAST("+cell+" AS DOUBLE)"
		case Boolean:
			vector.Codes, vector.Levels, cell = make([]int32, 0, count), []string{"false", "true"}, "CAST("+cell+" AS INTEGER)"
		default: // as codes, text crosses into Go with no string to allocate
			vector.Codes, vector.Levels = make([]int32, 0, count), customers.levels[feature.Name]
			cell = fmt.Sprintf("CAST(enum_code(CAST(%s AS ENUM(%s))) AS INTEGER)", cell, engine.Literals(vector.Levels))
		}
		frame.Vectors[i], cells = vector, append(cells, cell)
	}
	err = w.db.Each(ctx, "SELECT "+strings.Join(cells, ", ")+" FROM "+from, func(row []driver.Value) error {
		frame.Outcome = append(frame.Outcome, row[0].(bool))
		for i := range frame.Vectors {
			frame.Vectors[i].append(row[i+1])
		}
		return nil
	})
	return frame, err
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
