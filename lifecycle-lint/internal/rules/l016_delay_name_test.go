package rules

import (
	"testing"
	"time"

	"example.com/lifecycle/pkg/journey"
)

func TestDelayNames(t *testing.T) {
	const day, hour = journey.Day, time.Hour
	for _, c := range []struct {
		name          string
		wait, arrival time.Duration
		wrong         bool
	}{
		{"Wait 3 Days", 3 * time.Second, 0, true},
		{"Wait 3 days1", 3 * day, 0, false},
		{"Wait — 1 week", hour, 0, true},
		{"Wait for a day", day, 0, false},
		{"Wait 2 More Days", 2 * hour, 0, true},
		{"Aguardar dois dias", 2 * time.Minute, 0, true},
		{"espera_48h", day, 0, true},
		{"espera_48h", day, day, false},
		{"Wait 3 days", 3 * time.Second, 3 * day, true},
		{"espera_2", day, 0, false},
		{"Wait some hours", 5 * time.Second, 0, true},
		{"Wait (Day 7)", 4 * day, 0, false},
		{"Day 7 wait, 4 days", 4 * day, 0, false},
		{"Wait Until 2h Before", 22 * hour, 0, false},
		{"Wait Until 24 Hours", 19 * hour, 0, false},
		{"Wait 2-4 days", 3 * day, 0, false},
		{"Wait 1.5 hours", 90 * time.Minute, 0, false},
		{"Wait 1h30", 90 * time.Minute, 0, false},
		{"Wait 1 day 12 hours", 36 * hour, 0, false},
		{"Wait 1 month", 28 * day, 0, false},
		{"Wait 5 business days", 7 * day, 0, false},
		{"Wait half a day", 12 * hour, 0, false},
		{"Wait 10s", 5 * time.Second, 0, false},
		{"Wait for a second email", 3 * day, 0, false},
		{"Wait 1 - Day 3", 2 * day, 0, false},
		{"wait_1_d3", 2 * day, 0, false},
		{"Variant A day 2", 2 * day, 0, false},
		{"Wait for 14-day trial to end", 4 * day, 0, false},
		{"Wait 24 Hours Before Next Step", 42 * hour, 0, true},
		{"Wait 2 days before follow-up", 2 * day, 0, false},
		{"Wait 1 day before check-in", 5 * day, 0, false},
		{"Wait 3 days after purchase", 3 * hour, 0, true},
		{"Wait 7 days (trial)", 7 * time.Second, 0, true},
		{"Wait 1 Day2", hour, 0, true},
		{"Wait until Day 3", hour, 0, true},
		{"Same day pause", hour, 0, false},
		{"Pace: 100 per hour", 36 * time.Second, 0, false},
		{"Attendre 3 jours", 3 * hour, 0, true},
		{"Wait in business hours", 10 * time.Second, 0, false},
	} {
		if got := contradicts(c.name, c.wait, c.arrival); got != c.wrong {
			t.Errorf("%q of %s: contradicts is %v", c.name, c.wait, got)
		}
	}
}
