package stats_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"example.com/lifecycle/pkg/stats"
)

func count(hits, n int) stats.Count { return stats.Count{Hits: hits, N: n} }

func near(t *testing.T, name string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s = %.9g, want %.9g", name, got, want)
	}
}

func nearInterval(t *testing.T, name string, got stats.Interval, low, high, tolerance float64) {
	t.Helper()
	near(t, name+" low", got.Low, low, tolerance)
	near(t, name+" high", got.High, high, tolerance)
}

// The small examples are from Newcombe's two 1998 papers; the large one is Hillstrom's e-mail test.
func TestProportions(t *testing.T) {
	nearInterval(t, "81/263", count(81, 263).Interval(), 0.2553, 0.3662, 5e-5)
	nearInterval(t, "0/20", count(0, 20).Interval(), 0, 0.1611, 5e-5)
	nearInterval(t, "no trials", count(0, 0).Interval(), 0, 1, 0)
	nearInterval(t, "small arms", stats.DiffProportions(count(56, 70), count(48, 80)).Interval, 0.0524, 0.3339, 5e-5)
	nearInterval(t, "no hits", stats.DiffProportions(count(0, 10), count(0, 20)).Interval, -0.1611, 0.2775, 5e-5)
	nearInterval(t, "large arms", stats.DiffProportions(count(189, 21387), count(122, 21306)).Interval, 0.001499, 0.004723, 1e-6)
	near(t, "p of 60% against 50%", stats.DiffProportions(count(120, 200), count(100, 200)).P, 0.043352, 1e-5)
	near(t, "p with an empty arm", stats.DiffProportions(count(0, 0), count(3, 5)).P, 1, 0)
	near(t, "z", count(1608, 6448).Z(9394.0/64000), 23.2802, 1e-4)
}

// Student's sleep data, with the results that R's t.test gives.
func TestMeans(t *testing.T) {
	a := []float64{0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0, 2}
	b := []float64{1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4}
	welch, _ := stats.DiffMeans(stats.SampleOf(a), stats.SampleOf(b))
	nearInterval(t, "Welch", welch.Interval, -3.3654832, 0.2054832, 1e-6)
	near(t, "Welch p", welch.P, 0.07939, 1e-5)

	for i := range a {
		a[i] -= b[i]
	}
	paired, _ := stats.SampleOf(a).Test()
	nearInterval(t, "paired", paired.Interval, -2.4598858, -0.7001142, 1e-6)
	near(t, "paired p", paired.P, 0.002833, 1e-6)

	huge, _ := stats.DiffMeans(stats.Sample{N: 2e8, Mean: 2, Variance: 1e8}, stats.Sample{N: 2e8, Variance: 1e8})
	nearInterval(t, "huge", huge.Interval, 2-1.959964, 2+1.959964, 1e-4)
	near(t, "huge p", huge.P, 0.0455, 1e-5)

	if _, ok := stats.DiffMeans(stats.Sample{N: 9}, stats.Sample{N: 9}); ok {
		t.Error("arms with no spread got a test")
	}
}

// The first figures are those of R's power.prop.test.
func TestPower(t *testing.T) {
	mass := func(c stats.Count, rate float64) float64 {
		return distuv.Binomial{N: float64(c.N), P: rate}.Prob(float64(c.Hits))
	}
	for _, c := range []struct {
		base             float64
		treated, control int
	}{{0.5, 50, 50}, {0.63, 180, 20}, {0.2, 150, 60}} {
		lift, _ := stats.DetectableLift(c.base, stats.Down, c.treated, c.control)
		exact := 0.0
		for hits := range (c.treated + 1) * (c.control + 1) {
			treated, control := stats.Count{Hits: hits % (c.treated + 1), N: c.treated}, stats.Count{Hits: hits / (c.treated + 1), N: c.control}
			if stats.DiffProportions(treated, control).P < stats.Alpha {
				exact += mass(treated, c.base-lift) * mass(control, c.base)
			}
		}
		near(t, "power over every possible outcome", exact, 0.8, 0.025)
	}
	for _, way := range []stats.Direction{stats.Up, stats.Down} {
		lift, _ := stats.DetectableLift(0.44, way, 9000, 1000)
		people, _ := stats.NeededSize(0.44, float64(way)*lift, 0.1)
		near(t, "people for the detectable lift", float64(people), 10000, 10)
	}
	if _, ok := stats.DetectableLift(0.02, stats.Down, 90, 10); ok {
		t.Error("a holdout of ten detected a fall from 2%")
	}
}

func TestKappa(t *testing.T) {
	kappa, _, _ := stats.Confusion{BothPass: 40, HumanOnly: 2, JudgeOnly: 3, BothFail: 55}.Kappa()
	near(t, "kappa", kappa, 0.897709, 1e-6)
	kappa, interval, _ := stats.Confusion{HumanOnly: 4, JudgeOnly: 4}.Kappa()
	if kappa != -1 || !interval.Contains(-1) {
		t.Errorf("always disagreeing gave %v in %v", kappa, interval)
	}
	if _, interval, _ := (stats.Confusion{BothPass: 3, BothFail: 2}).Kappa(); interval.Low > 0.4 || interval.High != 1 {
		t.Errorf("five agreeing labels gave %v", interval)
	}
	for table, want := range map[stats.Confusion]error{{}: stats.ErrNoPairs, {BothFail: 7}: stats.ErrOneClass} {
		if _, _, err := table.Kappa(); !errors.Is(err, want) {
			t.Errorf("%+v gave %v, want %v", table, err, want)
		}
	}
}

func TestKappaIntervalCovers(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, truth := range []float64{0, 0.5, 0.85} {
		var covered stats.Count
		for range 1000 {
			var table stats.Confusion
			for range 50 {
				human, judge := random.Float64() < 0.7, random.Float64() < 0.7
				if random.Float64() < truth {
					judge = human
				}
				table.Add(human, judge)
			}
			if _, interval, _ := table.Kappa(); interval.Contains(truth) {
				covered.Hits++
			}
			covered.N++
		}
		near(t, "coverage", covered.Rate(), 0.95, 0.025)
	}
}

// The tasks are those of tau-bench's published gpt-4o airline run.
func TestPassK(t *testing.T) {
	var tasks []stats.Count
	for passes, n := range []int{14, 12, 10, 4, 10} {
		for range n {
			tasks = append(tasks, count(passes, 4))
		}
	}
	rates := stats.PassK(tasks)
	for i, want := range []float64{0.42, 0.273333, 0.22, 0.2} {
		near(t, "pass^k", rates[i].Value, want, 1e-6)
	}
	whole := count(10, 50).Interval()
	nearInterval(t, "pass^4", rates[3].Interval, whole.Low, whole.High, 1e-9)
	if pooled := count(84, 200).Interval(); rates[0].Low >= pooled.Low {
		t.Errorf("pass^1 in %v treats a task's trials as independent (%v)", rates[0].Interval, pooled)
	}
	if uneven := stats.PassK([]stats.Count{count(2, 2), count(0, 1), {}}); len(uneven) != 2 || uneven[0].Value != 0.5 || uneven[1].Tasks != 1 {
		t.Errorf("uneven trials gave %+v", uneven)
	}
}
