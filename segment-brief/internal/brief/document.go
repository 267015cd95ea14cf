// Package brief writes up an approved journey for the people who decide on it.
// One Document is built from the data, and rendered as Markdown and as a web page.
package brief

import "example.com/lifecycle/pkg/i18n"

// Document is a brief in one language. Every string in it is plain text.
type Document struct {
	Lang                i18n.Lang
	Kicker, Title, Lead string
	Figures             []Figure
	Sections            []Section
	Queries             []Query
}

// Figure is a headline number.
type Figure struct{ Value, Label string }

// Section is a heading and what stands under it.
type Section struct {
	Heading string
	Blocks  []Block
}

// Block has one of its fields set, besides Query. Markdown has no charts, and shows
// the Table that a chart's block also carries.
type Block struct {
	Text, Callout, Code string
	List                []string
	Table               *Table
	Bars                []Bar
	Curves              *Curves
	Grid                *Grid
	Timeline            []Stop
	// Query numbers the query behind the block, from 1.
	Query int
}

// Table has a heading row. Its first Labels columns are text and the others numbers.
type Table struct {
	Labels int
	Head   []string
	Rows   [][]string
}

// Query reproduces some of the brief's numbers.
type Query struct {
	Number     int
	Title, SQL string
}

// Bar is a rate and its interval, as percentages of the chart's width.
type Bar struct {
	Label, Value, Detail string
	Width, Low, High     float64
	Marked               bool
}

// Curves is two lines in a box of 100 by 100.
type Curves struct {
	Title, Axis  string
	Cohort, Rest Line
	XTicks       []Tick
	YTicks       []Tick
}

// Line is the points of an SVG polyline.
type Line struct{ Label, Points string }

// Tick is a label at a percentage of an axis.
type Tick struct {
	At    float64
	Label string
}

// Grid is people by recency (rows, most recent first) and frequency (columns).
type Grid struct {
	RowAxis, ColumnAxis string
	Rows                [5]GridRow
}

// GridRow is one recency score.
type GridRow struct {
	Score int
	Cells [5]Cell
}

// Cell is a count, shaded from 0 to 100.
type Cell struct {
	Count string
	Shade int
}

// Stop is a moment of the journey.
type Stop struct {
	When, What, Detail string
	Message            bool
}
