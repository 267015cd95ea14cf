// Package synth generates the synthetic base: a school's students and their events,
// with one cohort planted at a known place so that a search has a right answer.
package synth

import (
	"math"
	"math/rand/v2"
	"slices"
	"time"
)

// The base covers 18 months. Days count from firstDay.
var firstDay = time.Date(2025, time.January, 1, 0, 0, 0, 0, time.UTC)

const (
	days        = 546
	churnWindow = 90
)

// stratum is a share of the students and the share of it that churns.
type stratum struct {
	channel, plan string
	share         float64
	// slowChurn is for those with under two classes in the first week.
	churn, slowChurn float64
}

// strata give 44% in the planted cohort, 28% for other monthly students, 31% for
// the paid channels and 22% for the organic one.
var strata = []stratum{
	{"afiliados", "mensal", 0.17, 0.314, 0.44},
	{"afiliados", "anual", 0.07, 0.262, 0.262},
	{"google_ads", "mensal", 0.099, 0.314, 0.314},
	{"google_ads", "anual", 0.081, 0.262, 0.262},
	{"meta_ads", "mensal", 0.099, 0.314, 0.314},
	{"meta_ads", "anual", 0.081, 0.262, 0.262},
	{"organico", "mensal", 0.22, 0.235, 0.235},
	{"organico", "anual", 0.18, 0.202, 0.202},
}

// slowShare of every stratum watches under two classes in the first week.
const slowShare = 0.45

// keen is how many the others watch, in turn.
var keen = []int{2, 3, 4, 2, 3, 5, 2, 6}

// enrolment weighs each month, January first.
var enrolment = [12]float64{2.4, 1.1, 2, 0.9, 0.8, 0.7, 0.9, 2.2, 1, 0.8, 0.8, 0.6}

type student struct {
	stratum *stratum
	day     int
	classes int // in the first week
	churns  bool
}

// enrol deals strata and churn by quota, for each number of classes, so that under
// any seed the rates hold and the cohort ends exactly where it was planted.
func enrol(count int, random *rand.Rand) []student {
	var calendar []float64 // cumulative weight by day
	total := 0.0
	for day := range days {
		total += enrolment[firstDay.AddDate(0, 0, day).Month()-1]
		calendar = append(calendar, total)
	}
	type cell struct {
		stratum *stratum
		classes int
		judged  bool
	}
	owed := map[cell]float64{}
	students := make([]student, 0, count)
	dealt := 0.0
	for i := range strata {
		stratum := &strata[i]
		dealt += stratum.share
		size := int(math.Round(dealt*float64(count))) - len(students)
		for k := range size {
			day, _ := slices.BinarySearch(calendar, random.Float64()*total)
			s := student{stratum: stratum, day: day, classes: keen[k%len(keen)]}
			rate := stratum.churn
			if float64(k) < slowShare*float64(size) {
				s.classes, rate = k%2, stratum.slowChurn
			}
			c := cell{stratum, s.classes, day+churnWindow < days}
			if owed[c] += rate; owed[c] >= 0.5 {
				s.churns = true
				owed[c]--
			}
			students = append(students, s)
		}
	}
	random.Shuffle(len(students), func(i, j int) { students[i], students[j] = students[j], students[i] })
	slices.SortStableFunc(students, func(a, b student) int { return a.day - b.day })
	return students
}

// event happens a number of days after the student enrols.
type event struct {
	day  int
	name string
}

const (
	class    = "aula_assistida"
	login    = "login"
	exercise = "exercicio_enviado"
	payment  = "pagamento"
)

// events lists what the student does, in order. Nothing falls just outside the first
// week or the churn window, so the truth does not hang on an off-by-one.
func (s student) events(random *rand.Rand) []event {
	var events []event
	add := func(name string, times, from, to int) {
		for range times {
			events = append(events, event{from + random.IntN(to-from+1), name})
		}
	}
	add(login, 1, 0, 0)
	add(login, random.IntN(5), 0, 6)
	add(exercise, random.IntN(3), 0, 6)
	add(class, s.classes, 0, 6)
	last := 8 + random.IntN(51)
	if !s.churns {
		add(class, 1, 62, 88)
		last = churnWindow + int(random.ExpFloat64()*240)
	}
	for day := 8 + random.IntN(7); day <= last; day += 1 + random.IntN(18) {
		add([]string{class, class, login, exercise}[random.IntN(4)], 1, day, day)
	}
	for day := 0; day <= last; day += 30 {
		add(payment, 1, day, day)
	}
	slices.SortStableFunc(events, func(a, b event) int { return a.day - b.day })
	return slices.DeleteFunc(events, func(e event) bool { return s.day+e.day >= days })
}
