package config

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// Marshal writes the file with a comment on each key, for an analyst to confirm.
func Marshal(f File) []byte {
	var out strings.Builder
	fmt.Fprintf(&out, "version: %d\n", Version)
	c := f.Customers
	section(&out, "customers", []entry{
		{"table", text(c.Table), "one row a customer"},
		{"id", text(c.ID), ""},
		{"signup", text(c.Signup), "day 0"},
		{"outcome", text(c.Outcome), "who left: a yes/no column, or COLUMN=VALUE"},
		{"value", text(c.Value), "revenue from one customer"},
		{"tenure", text(c.Tenure), "time as a customer"},
	})
	section(&out, "events", f.Events.entries("what happened"))
	section(&out, "orders", f.Orders.entries("the order's status"))
	asOf := ""
	if !f.Churn.AsOf.IsZero() {
		asOf = f.Churn.AsOf.Format(time.DateOnly)
	}
	section(&out, "churn", []entry{
		{"feature_days", number(f.Churn.FeatureDays), "cohorts see only these first days"},
		{"from_day", number(f.Churn.FromDay), "churned: no activity from this day..."},
		{"to_day", number(f.Churn.ToDay), "...to this one"},
		{"horizon_days", number(f.Churn.HorizonDays), "lapsed: no order in the data's last so many days"},
		{"as_of", asOf, "later rows are ignored"},
	})
	section(&out, "read", []entry{
		{"encoding", text(f.Read.Encoding), ""},
		{"date_order", text(f.Read.DateOrder), ""},
		{"decimal", text(f.Read.Decimal), ""},
	})
	out.WriteString(lines("", []entry{
		{"release", list(f.Release), "personal columns that a model may see"},
		{"hide", list(f.Hide), "treated as personal"},
		{"leave_out", list(f.LeaveOut), "no cohort uses these"},
		{"keep", list(f.Keep), "known at sign-up, whatever they look like"},
	}))
	return []byte(out.String())
}

// entry is a line of the file. One with no value is not written.
type entry struct{ key, value, comment string }

func (a Activity) entries(nameMeans string) []entry {
	return []entry{
		{"table", text(a.Table), ""},
		{"customer", text(a.Customer), "who"},
		{"time", text(a.Time), "when"},
		{"name", text(a.Name), nameMeans},
		{"amount", text(a.Amount), "money"},
		{"quantity", text(a.Quantity), "multiplies the amount"},
		{"order", text(a.Order), "an order has several rows"},
		{"amount_of", a.AmountOf, "the amount is repeated on them, and counts once"},
		{"not_activity", list(a.NotActivity), "these rows do not count"},
		{"not_revenue", list(a.NotRevenue), "their amounts do not count"},
	}
}

func section(out *strings.Builder, name string, entries []entry) {
	if body := lines("  ", entries); body != "" {
		out.WriteString(name + ":\n" + body)
	}
}

func lines(indent string, entries []entry) string {
	var out strings.Builder
	for _, e := range entries {
		line := indent + e.key + ": " + e.value
		switch {
		case e.value == "":
		case e.comment == "":
			out.WriteString(line + "\n")
		default:
			fmt.Fprintf(&out, "%-30s # %s\n", line, e.comment)
		}
	}
	return out.String()
}

var needsNoQuotes = regexp.MustCompile(`^\pL([\pL\pN_ .=-]*[\pL\pN_])?$`)

func text(value string) string {
	if value == "" || needsNoQuotes.MatchString(value) && !strings.EqualFold(value, "null") {
		return value
	}
	return strconv.Quote(value)
}

func number(n int) string {
	if n == 0 {
		return ""
	}
	return strconv.Itoa(n)
}

func list(values []string) string {
	if len(values) == 0 {
		return ""
	}
	quoted := make([]string, len(values))
	for i, value := range values {
		quoted[i] = text(value)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}
