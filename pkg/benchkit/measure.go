package benchkit

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"
)

// Command is a process to time.
type Command struct {
	Args   []string // the program and its arguments
	Dir    string   // B.Dir when empty
	Env    []string // added to the environment
	Stdin  string
	Exit   int    // the status it must end with
	Runs   int    // 3 when zero
	Before func() // runs ahead of each run, untimed
}

// Sample is the run of median wall time, with the largest memory of any run.
type Sample struct {
	Wall, CPU time.Duration
	MiB       float64 // peak resident memory
	Stdout    []byte  `json:"-"` // of the last run, so that a result can be checked
}

// Time times the tool with these arguments.
func (b *B) Time(args ...string) Sample {
	return b.Measure(Command{Args: append([]string{b.Tool}, args...)})
}

// Measure times any command, whole process.
func (b *B) Measure(command Command) Sample {
	samples := make([]Sample, cmp.Or(command.Runs, 3))
	var peak float64
	for i := range samples {
		if command.Before != nil {
			command.Before()
		}
		samples[i] = b.once(command)
		peak = max(peak, samples[i].MiB)
	}
	stdout := samples[len(samples)-1].Stdout
	slices.SortFunc(samples, func(x, y Sample) int { return cmp.Compare(x.Wall, y.Wall) })
	median := samples[len(samples)/2]
	median.MiB, median.Stdout = peak, stdout
	return median
}

// launcherVariable turns the benchmark program into a small launcher that reports to
// the file it names. Linux starts a child's peak memory at its parent's, so a command
// started by the program that built the inputs would be charged for them.
const launcherVariable = "BENCHKIT_REPORT"

func (b *B) once(command Command) Sample {
	self, err := os.Executable()
	b.Check(err)
	report := filepath.Join(filepath.Dir(b.Tool), "sample.json")
	stdout, err := os.Create(filepath.Join(filepath.Dir(b.Tool), "stdout"))
	b.Check(err)
	defer stdout.Close()

	var stderr bytes.Buffer
	launcher := exec.Command(self, command.Args...)
	launcher.Dir = cmp.Or(command.Dir, b.Dir)
	launcher.Env = slices.Concat(os.Environ(), command.Env, []string{launcherVariable + "=" + report})
	launcher.Stdin, launcher.Stdout, launcher.Stderr = bytes.NewBufferString(command.Stdin), stdout, &stderr
	err = launcher.Run()
	if code := launcher.ProcessState.ExitCode(); code != command.Exit {
		b.Check(fmt.Errorf("%q ended with %d, not %d (%w):\n%.2000s", command.Args, code, command.Exit, cmp.Or(err, os.ErrProcessDone), &stderr))
	}

	var sample Sample
	data, err := os.ReadFile(report)
	b.Check(err)
	b.Check(json.Unmarshal(data, &sample))
	sample.Stdout, err = os.ReadFile(stdout.Name())
	b.Check(err)
	return sample
}

func launchIfAsked() {
	report := os.Getenv(launcherVariable)
	if report == "" {
		return
	}
	code, err := launch(report, os.Args[1:])
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		code = 127
	}
	os.Exit(code)
}

func launch(report string, args []string) (int, error) {
	if err := os.Unsetenv(launcherVariable); err != nil {
		return 0, err
	}
	child := exec.Command(args[0], args[1:]...)
	child.Stdin, child.Stdout, child.Stderr = os.Stdin, os.Stdout, os.Stderr
	start := time.Now()
	err := child.Run()
	wall, state := time.Since(start), child.ProcessState
	if state == nil {
		return 0, err
	}
	data, err := json.Marshal(Sample{Wall: wall, CPU: state.UserTime() + state.SystemTime(), MiB: peakMiB(state)})
	if err != nil {
		return 0, err
	}
	return state.ExitCode(), os.WriteFile(report, data, 0o644)
}
