package benchkit

import (
	"fmt"
	"time"
)

// Faster reports that ours must be at least times faster than peer.
func (b *B) Faster(what string, ours, peer time.Duration, times float64) {
	ratio := float64(peer) / float64(ours)
	b.judge(what, fmt.Sprintf("%.1f× faster", ratio), fmt.Sprintf("at least %g×", times), ratio >= times, against(ours, peer))
}

// Within reports that ours may take at most times the baseline.
func (b *B) Within(what string, ours, baseline time.Duration, times float64) {
	ratio := float64(ours) / float64(baseline)
	b.judge(what, fmt.Sprintf("%.2f×", ratio), fmt.Sprintf("at most %g×", times), ratio <= times, against(ours, baseline))
}

// Memory reports that a run must stay under limit MiB.
func (b *B) Memory(what string, sample Sample, limit float64) {
	b.judge(what, fmt.Sprintf("%.0f MiB", sample.MiB), fmt.Sprintf("under %g MiB", limit), sample.MiB < limit, "")
}

// Growth reports a command on a usual input and on one ten times as large. It has no target.
func (b *B) Growth(what string, usual, tenfold Sample) {
	b.Note(what, "%s → %s (%.1f×), %.0f → %.0f MiB",
		short(usual.Wall), short(tenfold.Wall), float64(tenfold.Wall)/float64(usual.Wall), usual.MiB, tenfold.MiB)
}

// Note reports a figure that has no target.
func (b *B) Note(what, format string, args ...any) {
	b.rows = append(b.rows, []string{"", what, "", "", fmt.Sprintf(format, args...)})
}

func (b *B) judge(what, figure, target string, met bool, detail string) {
	verdict := "ok"
	if !met {
		verdict, b.missed = "MISS", true
	}
	b.rows = append(b.rows, []string{verdict, what, figure, target, detail})
}

func against(ours, theirs time.Duration) string { return short(ours) + " against " + short(theirs) }

func short(d time.Duration) string {
	switch {
	case d < 10*time.Millisecond:
		return fmt.Sprintf("%.1f ms", d.Seconds()*1000)
	case d < time.Second:
		return fmt.Sprintf("%.0f ms", d.Seconds()*1000)
	}
	return fmt.Sprintf("%.2f s", d.Seconds())
}
