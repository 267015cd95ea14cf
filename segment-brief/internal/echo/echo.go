// Package echo tells a column that was known when a customer joined from one that follows what
// they did afterwards. Both may predict churn, so that alone proves nothing.
package echo

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// Customer is what someone did after the days that a feature may see.
type Customer struct {
	Judged, Stayed bool
	Later          []float64 // measures of activity; the first is how much there was
}

const (
	tooClose = 0.7 // a correlation that no trait known at sign-up reaches
	fewest   = 30  // customers, for each value of a category, that anything is concluded from
	sure     = 3.5 // standard errors
)

// Tracks reports whether a column follows later activity. Customers are in the order in which they
// joined, and each one's value is a float64, a category's string, or nil.
func Tracks(values []any, customers []Customer) bool {
	if len(customers) < fewest {
		return false
	}
	for measure := range customers[0].Later {
		if math.Abs(correlation(values, customers, measure)) >= tooClose {
			return true
		}
	}
	return isEarned(values, customers)
}

// correlation relates a column to a measure. A category is compared only among those who stayed:
// that it predicts leaving is the very thing sought.
func correlation(values []any, customers []Customer, measure int) float64 {
	var xs, ys []float64
	groups := map[string][]float64{}
	for i, customer := range customers {
		if number, ok := values[i].(float64); ok && customer.Judged {
			xs, ys = append(xs, number), append(ys, customer.Later[measure])
		} else if category, ok := values[i].(string); ok && customer.Judged && customer.Stayed {
			groups[category] = append(groups[category], customer.Later[measure])
		}
	}
	for _, group := range groups {
		xs, ys = append(xs, slices.Repeat([]float64{stat.Mean(group, nil)}, len(group))...), append(ys, group...)
	}
	if len(xs) < fewest*max(1, len(groups)) || len(groups) == 1 {
		return 0
	}
	return stat.Correlation(xs, ys, nil)
}

// isEarned reports whether the values that go with much activity are scarce both among the idlest
// customers and among the newest, who have had no time to earn them. A trait known at sign-up
// is as common among the newest as among the rest, however well it predicts.
func isEarned(values []any, customers []Customer) bool {
	var judged, newest []int
	for i, customer := range customers {
		if customer.Judged {
			judged = append(judged, i)
		} else {
			newest = append(newest, i)
		}
	}
	if len(judged) < 4*fewest || len(newest) < fewest {
		return false
	}
	newest = newest[max(0, len(newest)-max(2*fewest, len(customers)/40)):]
	slices.SortStableFunc(judged, func(a, b int) int { return int(customers[a].Later[0] - customers[b].Later[0]) })
	idlest := judged[:len(judged)/4]

	isHigh, scarce := highValues(values, judged)
	share := func(group []int) float64 {
		high := 0.0
		for _, i := range group {
			if isHigh(values[i]) {
				high++
			}
		}
		return high / float64(len(group))
	}
	usual := share(judged)
	lacks := func(group []int, ratio float64) bool {
		return share(group) < min(ratio*usual, usual-sure*math.Sqrt(usual*(1-usual)/float64(len(group))))
	}
	return lacks(idlest, math.Sqrt(scarce)) && lacks(newest, scarce)
}

// highValues returns a test for the values that go with much activity, and the fraction of their
// usual share under which they are scarce. A campaign shifts the mix of a category, so a category's
// must all but vanish. byActivity lists customers from the idlest up.
func highValues(values []any, byActivity []int) (isHigh func(any) bool, scarce float64) {
	var numbers []float64
	ranks := map[any][]float64{}
	for rank, i := range byActivity {
		if number, ok := values[i].(float64); ok {
			numbers = append(numbers, number)
		} else {
			ranks[values[i]] = append(ranks[values[i]], float64(rank)/float64(len(byActivity)))
		}
	}
	if len(numbers) > 0 {
		slices.Sort(numbers)
		return func(value any) bool {
			number, ok := value.(float64)
			return ok && number > numbers[len(numbers)/2]
		}, 0.7
	}
	high := map[any]bool{}
	for value, own := range ranks {
		high[value] = len(own) >= fewest && stat.Mean(own, nil) > 0.55
	}
	return func(value any) bool { return high[value] }, 0.2
}
