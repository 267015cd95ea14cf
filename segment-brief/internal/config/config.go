// Package config is segment-brief.yaml: which column plays which role, and what churn means.
package config

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"example.com/lifecycle/pkg/yamldoc"
)

// FileName is the name under which the file is found beside the data or in the working folder.
const FileName = "segment-brief.yaml"

// Version is the version of the format.
const Version = 1

// File is the content of segment-brief.yaml. A section with no table is absent.
type File struct {
	Version   int       `yaml:"version"`
	Customers Customers `yaml:"customers"`
	Events    Activity  `yaml:"events"`
	Orders    Activity  `yaml:"orders"`
	Churn     Churn     `yaml:"churn"`
	Read      Read      `yaml:"read"`
	Release   []string  `yaml:"release"`   // personal columns that a model may see
	Hide      []string  `yaml:"hide"`      // further columns to treat as personal
	LeaveOut  []string  `yaml:"leave_out"` // columns that no cohort may use
	Keep      []string  `yaml:"keep"`      // columns that cohorts may use though they look like leaks
}

// Customers is the table with one row a customer.
type Customers struct {
	Table   string `yaml:"table"`
	ID      string `yaml:"id"`
	Signup  string `yaml:"signup"`
	Outcome string `yaml:"outcome"` // COLUMN or COLUMN=VALUE
	Value   string `yaml:"value"`   // revenue from one customer
	Tenure  string `yaml:"tenure"`  // time as a customer
}

// Activity is a table of events or of orders.
type Activity struct {
	Table       string   `yaml:"table"`
	Customer    string   `yaml:"customer"`
	Time        string   `yaml:"time"`
	Name        string   `yaml:"name"` // an event's name, or an order's status
	Amount      string   `yaml:"amount"`
	Quantity    string   `yaml:"quantity"`     // multiplies Amount, where that is a unit price
	Order       string   `yaml:"order"`        // the order's id, where each row is one of its items
	AmountOf    string   `yaml:"amount_of"`    // OfOrder or OfRow; "" leaves it to the data
	NotActivity []string `yaml:"not_activity"` // values of Name that show no life in the customer
	NotRevenue  []string `yaml:"not_revenue"`  // values of Name whose amount was not paid
}

// What the amount on an item's row stands for.
const (
	OfOrder = "order"
	OfRow   = "row"
)

// Churn says when a customer counts as gone. Days count from sign-up, which is day 0.
type Churn struct {
	FeatureDays int       `yaml:"feature_days"`
	FromDay     int       `yaml:"from_day"`
	ToDay       int       `yaml:"to_day"`
	HorizonDays int       `yaml:"horizon_days"` // for orders; 0 takes it from the gaps between them
	AsOf        time.Time `yaml:"as_of"`        // later rows are ignored
}

// Read settles what a file cannot say of itself.
type Read struct {
	Encoding  string `yaml:"encoding"`
	DateOrder string `yaml:"date_order"` // dmy or mdy
	Decimal   string `yaml:"decimal"`    // point or comma
}

// Or fills what r leaves unsaid from other.
func (r Read) Or(other Read) Read {
	return Read{cmp.Or(r.Encoding, other.Encoding), cmp.Or(r.DateOrder, other.DateOrder), cmp.Or(r.Decimal, other.Decimal)}
}

// Check refuses a value that is not one of the choices.
func (r Read) Check() error {
	if order := strings.ToLower(r.DateOrder); order != "" && order != "dmy" && order != "mdy" {
		return fmt.Errorf("the date order is dmy or mdy, not %q", r.DateOrder)
	}
	if mark := strings.ToLower(r.Decimal); mark != "" && mark != "point" && mark != "comma" {
		return fmt.Errorf("the decimal mark is point or comma, not %q", r.Decimal)
	}
	return nil
}

// WithDefaults fills the unset days: features from the first week, and churn over the 30 days that end on day 90.
func (c Churn) WithDefaults() Churn {
	c.FeatureDays = cmp.Or(c.FeatureDays, 7)
	c.ToDay = cmp.Or(c.ToDay, max(90, c.FromDay+29))
	c.FromDay = cmp.Or(c.FromDay, max(c.ToDay-29, c.FeatureDays))
	return c
}

// Activity returns the events or the orders, whichever the file has.
func (f *File) Activity() *Activity {
	if f.Orders.Table != "" {
		return &f.Orders
	}
	return &f.Events
}

// HasRoles reports whether the file names any table.
func (f *File) HasRoles() bool {
	return f.Customers.Table != "" || f.Activity().Table != ""
}

// Load reads and checks the file at path.
func Load(path string) (File, error) {
	var file File
	if err := yamldoc.Load(path, &file); err != nil {
		return File{}, err
	}
	if err := file.check(); err != nil {
		return File{}, fmt.Errorf("%s: %w", path, err)
	}
	return file, nil
}

// maxFeatureDays keeps the days on which a customer was active within one 64-bit mask.
const maxFeatureDays = 62

func (f *File) check() error {
	churn, activity := f.Churn.WithDefaults(), f.Activity()
	switch {
	case f.Version > Version:
		return fmt.Errorf("version %d needs a newer segment-brief; this one reads version %d", f.Version, Version)
	case f.Events.Table != "" && f.Orders.Table != "":
		return fmt.Errorf("events and orders each define churn; keep one of the two sections")
	case f.Customers.Table == "" && f.Customers != Customers{}:
		return fmt.Errorf("customers needs a table")
	case activity.Table == "" && f.Events.Customer+f.Events.Time+f.Orders.Customer+f.Orders.Time != "":
		return fmt.Errorf("events or orders needs a table")
	case activity.Table != "" && (activity.Customer == "" || activity.Time == ""):
		return fmt.Errorf("table %s needs customer and time: the columns that say who and when", activity.Table)
	case activity.Table != "" && f.Customers.Table != "" && f.Customers.ID == "":
		return fmt.Errorf("customers needs an id, to be joined with %s", activity.Table)
	case activity.Name == "" && len(activity.NotActivity)+len(activity.NotRevenue) > 0:
		return fmt.Errorf("not_activity and not_revenue need name: the column that holds those values")
	case activity.AmountOf != "" && activity.AmountOf != OfRow && (activity.AmountOf != OfOrder || activity.Order == ""):
		return fmt.Errorf("amount_of is row, or order where order names the order's id")
	case churn.FeatureDays < 1 || churn.FeatureDays > maxFeatureDays:
		return fmt.Errorf("churn.feature_days must be from 1 to %d", maxFeatureDays)
	case churn.FromDay < churn.FeatureDays:
		return fmt.Errorf("churn.from_day (%d) lies within the first %d days, so the features would hold the outcome", churn.FromDay, churn.FeatureDays)
	case churn.ToDay < churn.FromDay:
		return fmt.Errorf("churn.to_day (%d) comes before from_day (%d)", churn.ToDay, churn.FromDay)
	case churn.HorizonDays < 0:
		return fmt.Errorf("churn.horizon_days must be positive")
	}
	return f.Read.Check()
}
