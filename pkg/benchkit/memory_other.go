//go:build !unix

package benchkit

import (
	"math"
	"os"
)

// Peak memory is unknown here, and an unknown figure must not meet a target.
func peakMiB(*os.ProcessState) float64 { return math.MaxInt32 }
