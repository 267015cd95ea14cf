package stats

// PassRate is pass^k: the chance that k trials of a task all pass, averaged over tasks.
type PassRate struct {
	K     int     `json:"k"`
	Value float64 `json:"value"`
	Interval
	// Tasks is how many tasks had at least K trials, and so count.
	Tasks int `json:"tasks"`
}

// PassK gives pass^k from k = 1 to the most trials that any task has. A task with
// c passes in n trials adds C(c,k)/C(n,k).
//
// Trials of one task are alike, so the interval is Wilson's on an effective size:
// the number of tasks when each always passes or always fails, and more, up to the
// number of independent groups of k trials, as the tasks' rates agree.
func PassK(tasks []Count) []PassRate {
	chances := make([]float64, len(tasks))
	for i := range chances {
		chances[i] = 1
	}
	rates := []PassRate{}
	for k := 1; ; k++ {
		var values []float64
		groups := 0
		for i, task := range tasks {
			if task.N >= k {
				chances[i] *= float64(max(0, task.Hits-k+1)) / float64(task.N-k+1)
				values = append(values, chances[i])
				groups += task.N / k
			}
		}
		if len(values) == 0 {
			return rates
		}
		s := SampleOf(values)
		size := float64(s.N)
		if s.Variance > 0 {
			size = min(float64(groups), max(size, s.Mean*(1-s.Mean)/s.meanVariance()))
		}
		rates = append(rates, PassRate{k, s.Mean, wilson(s.Mean, size), s.N})
	}
}
