package guard

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"time"

	"github.com/shirou/gopsutil/v4/process"
)

// Limits bound one query. A zero field takes its default.
type Limits struct {
	Time     time.Duration
	MemoryMB int
}

// The default limits.
const (
	DefaultTime     = 15 * time.Second
	DefaultMemoryMB = 1024
)

func (l Limits) withDefaults() Limits {
	return Limits{cmp.Or(l.Time, DefaultTime), cmp.Or(l.MemoryMB, DefaultMemoryMB)}
}

func (l Limits) tooSlow() error {
	return fmt.Errorf("the query was stopped at its time limit of %s; filter or aggregate earlier", l.Time)
}

func (l Limits) tooBig() error {
	return fmt.Errorf("the query was stopped at its memory limit of %d MB; filter or aggregate earlier", l.MemoryMB)
}

// View is a table as a query sees it.
type View struct {
	Name string
	SQL  string // the SELECT behind it
	File string // the one file that SQL reads, if any
}

// Job is a query that Parse accepted, with all that it may read.
type Job struct {
	Query  string
	Views  []View
	Limits Limits
	// Output, if set, is a Parquet file that takes the whole result in place of its first rows.
	Output string
}

// reply is what the child process prints.
type reply struct {
	Result *Result
	Error  string
}

const watchEvery = 10 * time.Millisecond

// Run runs a job in a child process. DuckDB's own limits are soft: a single function call can
// outlast its deadline and outgrow its memory, and only a kill stops that.
func Run(ctx context.Context, job Job) (*Result, error) {
	job.Limits = job.Limits.withDefaults()
	self, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("starting the query's process: %w", err)
	}
	limited, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	child := exec.CommandContext(limited, self)
	child.Env = []string{childVariable + "=1", "LD_LIBRARY_PATH=" + os.Getenv("LD_LIBRARY_PATH")} // no keys or passwords
	var output bytes.Buffer
	child.Stdout = &output
	input, err := child.StdinPipe() // stays open, so that the child can tell when this process is gone
	if err != nil {
		return nil, err
	}
	if err := child.Start(); err != nil {
		return nil, cmp.Or(ctx.Err(), fmt.Errorf("starting the query's process: %w", err))
	}
	go watch(limited, child.Process.Pid, job.Limits, stop)
	if err := errors.Join(json.NewEncoder(input).Encode(job), child.Wait()); err != nil {
		return nil, cmp.Or(ctx.Err(), context.Cause(limited), fmt.Errorf("the query's process failed: %w", err))
	}
	var answer reply
	decoder := json.NewDecoder(&output)
	decoder.UseNumber()
	if err := decoder.Decode(&answer); err != nil {
		return nil, fmt.Errorf("the query's process gave no answer: %w", err)
	}
	if answer.Error != "" {
		return nil, errors.New(answer.Error)
	}
	return answer.Result, nil
}

// watch calls stop when a process passes a limit.
func watch(ctx context.Context, pid int, limits Limits, stop context.CancelCauseFunc) {
	child := process.Process{Pid: int32(pid)}
	deadline := time.After(limits.Time)
	for {
		select {
		case <-ctx.Done():
			return
		case <-deadline:
			stop(limits.tooSlow())
		case <-time.After(watchEvery):
			if memory, err := child.MemoryInfoWithContext(ctx); err == nil && memory.RSS>>20 > uint64(limits.MemoryMB) {
				stop(limits.tooBig())
			}
		}
	}
}
