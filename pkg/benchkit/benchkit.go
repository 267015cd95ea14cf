// Package benchkit times a tool beside its peer in one run and prints ratios.
//
// A module's internal/bench is a main package that calls Main with its benchmarks.
package benchkit

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"example.com/lifecycle/pkg/cmdline"
)

// Benchmark is one topic, which "scripts/bench MODULE NAME" runs alone.
type Benchmark struct {
	Name string
	Run  func(*B)
}

// B is a running benchmark. Its methods end the benchmark on an error, so its code reads straight.
type B struct {
	Root string // the checkout
	Tool string // the built binary
	Dir  string // an empty folder, where commands run by default

	rows   [][]string
	missed bool
}

type abort struct{ error }

// Main builds the module's tool, runs the benchmarks named on the command line (or all)
// from the top of the checkout, and exits 1 if one failed or missed a target.
func Main(module string, benchmarks ...Benchmark) {
	launchIfAsked()
	if err := runAll(module, benchmarks, os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func runAll(module string, benchmarks []Benchmark, wanted []string) error {
	for _, name := range wanted {
		if !slices.ContainsFunc(benchmarks, func(b Benchmark) bool { return b.Name == name }) {
			return fmt.Errorf("%s has no benchmark %q", module, name)
		}
	}
	root, err := os.Getwd()
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)

	tool := filepath.Join(scratch, "bin", module)
	if output, err := exec.Command("go", "build", "-o", tool, "./"+module).CombinedOutput(); err != nil {
		return fmt.Errorf("build %s: %w\n%s", module, err, output)
	}
	fmt.Printf("\n%s on %d cores, %s %s/%s\n", module, runtime.NumCPU(), runtime.Version(), runtime.GOOS, runtime.GOARCH)

	var faults []error
	for _, benchmark := range benchmarks {
		if len(wanted) > 0 && !slices.Contains(wanted, benchmark.Name) {
			continue
		}
		b := &B{Root: root, Tool: tool, Dir: filepath.Join(scratch, benchmark.Name)}
		if err := b.run(benchmark); err != nil {
			faults = append(faults, fmt.Errorf("%s: %w", benchmark.Name, err))
		}
	}
	return errors.Join(faults...)
}

func (b *B) run(benchmark Benchmark) (err error) {
	fmt.Printf("\n== %s\n", benchmark.Name)
	defer func() {
		fmt.Print(cmdline.Table("", b.rows))
		_ = os.RemoveAll(b.Dir)
		if fault := recover(); fault != nil {
			stopped, ok := fault.(abort)
			if !ok {
				panic(fault)
			}
			err = stopped.error
		}
	}()
	b.Check(os.MkdirAll(b.Dir, 0o755))
	benchmark.Run(b)
	if b.missed {
		return errors.New("a target was missed")
	}
	return nil
}

// Check ends the benchmark if err is not nil.
func (b *B) Check(err error) {
	if err != nil {
		panic(abort{err})
	}
}

// Write saves an input under Dir and returns its path.
func (b *B) Write(name string, data []byte) string {
	path := filepath.Join(b.Dir, name)
	b.Check(os.MkdirAll(filepath.Dir(path), 0o755))
	b.Check(os.WriteFile(path, data, 0o644))
	return path
}

// Install returns the folder of a peer known to scripts/tools, installing it if needed.
func (b *B) Install(name string) string {
	install := exec.Command(filepath.Join(b.Root, "scripts", "tools"), name)
	install.Stderr = os.Stderr
	prefix, err := install.Output()
	b.Check(err)
	return strings.TrimSpace(string(prefix))
}

// Python returns an interpreter that has PyYAML. It is the program itself, since
// a version manager's shim would add its own start-up to the peer's time.
func (b *B) Python() string {
	path, err := exec.Command("python3", "-c", "import sys, yaml; print(sys.executable)").Output()
	if err != nil {
		return filepath.Join(b.Install("pyyaml"), "bin", "python3")
	}
	return strings.TrimSpace(string(path))
}
