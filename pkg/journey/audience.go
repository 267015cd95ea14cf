package journey

import "example.com/lifecycle/pkg/finding"

// Audience says who may enter.
type Audience struct {
	Segment       string   // in an export, what identifies the trigger
	Filters       []Filter // all must hold
	Suppression   []string // SuppressJourney + an id keeps out whoever is in that journey
	EstimatedSize *int     // nil when unknown

	Pos            finding.Position
	SuppressionPos finding.Position
}

// SuppressJourney starts a suppression that names another journey.
const SuppressJourney = "journey:"

// Filter is one condition on a person, or several of which one must hold.
type Filter struct {
	Field  string
	Op     Op
	Values []string // as typed; several only for In, NotIn and BetweenDates
	// Window is the period over which Field is counted, such as "flow-start".
	// Filters with different windows are about different quantities.
	Window string
	AnyOf  []Filter // when set, the fields above are empty
	// ChecksPurchase marks the condition "has not bought since entering".
	// It is no part of the audience's definition.
	ChecksPurchase bool

	Pos finding.Position
}

// SinceEntry is the Window of what a person did after entering the journey.
const SinceEntry = "flow-start"

// Op compares a field with a value. One not listed here is kept, and matches only itself.
type Op string

// The operators.
const (
	Equals       Op = "equals"
	NotEquals    Op = "not_equals"
	In           Op = "in"
	NotIn        Op = "not_in"
	Gt           Op = "gt"
	Gte          Op = "gte"
	Lt           Op = "lt"
	Lte          Op = "lte"
	Exists       Op = "exists"
	NotExists    Op = "not_exists"
	Contains     Op = "contains"
	MoreThanDays Op = "more_than_days"
	WithinDays   Op = "within_days"
	WithinHours  Op = "within_hours"
	LastNDays    Op = "last_n_days"
	Since        Op = "since"
	BetweenDates Op = "between_dates"
)

// Ops lists the known operators.
var Ops = []Op{
	Equals, NotEquals, In, NotIn, Gt, Gte, Lt, Lte, Exists, NotExists, Contains,
	MoreThanDays, WithinDays, WithinHours, LastNDays, Since, BetweenDates,
}

// HasWindow reports whether the operator bounds how long ago something happened.
func (op Op) HasWindow() bool {
	return op == WithinDays || op == WithinHours || op == LastNDays || op == Since || op == BetweenDates
}

// TakesList reports whether the operator's value is a list.
func (op Op) TakesList() bool { return op == In || op == NotIn || op == BetweenDates }
