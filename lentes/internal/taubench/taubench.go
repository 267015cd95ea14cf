// Package taubench reads tau-bench result files as finished conversations.
package taubench

import (
	"bufio"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"

	"example.com/lifecycle/lentes/internal/grade"
	"example.com/lifecycle/lentes/internal/runs"
	"example.com/lifecycle/lentes/internal/scenario"
	"example.com/lifecycle/pkg/textfile"
)

// maxBytes bounds a file once unzipped; 200 trials take about 4 MiB.
const maxBytes = 512 << 20

// result is one trial of one task.
type result struct {
	Task   *content `json:"task_id"`
	Trial  int      `json:"trial"`
	Reward *float64 `json:"reward"`
	Info   struct {
		// Error is set when the benchmark's harness crashed on the trial.
		Error string `json:"error"`
		Task  struct {
			Instruction string `json:"instruction"`
		} `json:"task"`
		Reward *struct {
			Parts struct {
				Outputs *score `json:"r_outputs"`
			} `json:"info"`
		} `json:"reward_info"`
	} `json:"info"`
	Messages []message `json:"traj"`
}

// score is a part of a reward, which the benchmark writes as a number or a boolean.
type score struct{ zero bool }

func (s *score) UnmarshalJSON(text []byte) error {
	s.zero = string(text) == "false" || strings.Trim(string(text), "0.") == ""
	return nil
}

// Read reads a result file, gzipped or not. The reward becomes the codigo family.
func Read(path string) ([]runs.Case, []runs.Trial, error) {
	text, err := load(path)
	if err != nil {
		return nil, nil, err
	}
	var results []result
	if err := json.Unmarshal(text, &results); err != nil {
		return nil, nil, explain(path, text, err)
	}
	if len(results) == 0 {
		return nil, nil, fmt.Errorf("%s holds no trials", path)
	}
	var cases []runs.Case
	trials := make([]runs.Trial, len(results))
	caseOf, entryOf := map[string]int{}, map[string]int{}
	for i, r := range results {
		if r.Task == nil || r.Reward == nil || r.Trial < 0 {
			return nil, nil, fmt.Errorf("%s: entry %d lacks a task_id or a reward, or has a negative trial; %s", path, i+1, expected)
		}
		id := "task-" + string(*r.Task)
		key := fmt.Sprintf("task %s, trial %d", *r.Task, r.Trial)
		if first, taken := entryOf[key]; taken {
			return nil, nil, fmt.Errorf("%s: entries %d and %d are both %s; import each run's file on its own", path, first, i+1, key)
		}
		entryOf[key] = i + 1
		if _, seen := caseOf[id]; !seen {
			caseOf[id], cases = len(cases), append(cases, runs.Case{Scenario: scenario.Scenario{ID: id}})
		}
		turns, instructions := turnsOf(r.Messages)
		c := &cases[caseOf[id]]
		c.Scenario.Goal, c.Instructions = cmp.Or(c.Scenario.Goal, r.Info.Task.Instruction), cmp.Or(c.Instructions, instructions)
		trials[i] = runs.Trial{Scenario: id, Number: r.Trial + 1, Outcome: r.outcome()}
		trials[i].Outcome.Transcript.Turns = turns
	}
	slices.SortStableFunc(trials, func(a, b runs.Trial) int { return a.Number - b.Number })
	return cases, trials, nil
}

func (r result) outcome() runs.Outcome {
	if r.Info.Error != "" {
		return runs.Outcome{Problem: fmt.Sprintf("the benchmark broke: %.300s", r.Info.Error)}
	}
	check := grade.Check{Rule: grade.Reward, Status: grade.Fail, Found: fmt.Sprint(*r.Reward)}
	var cause grade.Cause
	switch info := r.Info.Reward; {
	case math.Abs(*r.Reward-1) <= 1e-6: // the benchmark's own test of success
		check.Status = grade.Pass
	case info == nil:
		cause = grade.RewardCause("unfinished")
	case info.Parts.Outputs != nil && info.Parts.Outputs.zero:
		cause = grade.RewardCause("outputs")
	default:
		cause = grade.RewardCause("actions")
	}
	return runs.Outcome{Cause: cause, Transcript: runs.Transcript{Checks: []grade.Check{check}}}
}

func load(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	buffered := bufio.NewReader(file)
	var content io.Reader = buffered
	if magic, _ := buffered.Peek(2); string(magic) == "\x1f\x8b" {
		if content, err = gzip.NewReader(buffered); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	return textfile.ReadFrom(path, content, maxBytes)
}

const expected = "a tau-bench result file is a JSON list of trials, each with task_id, trial, reward and traj"

func explain(path string, text []byte, err error) error {
	line := func(offset int64) int { return 1 + strings.Count(string(text[:min(int(offset), len(text))]), "\n") }
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("%s:%d: %w; %s", path, line(syntax.Offset), err, expected)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s:%d: %s cannot be a JSON %s; %s", path, line(wrong.Offset), cmp.Or(wrong.Field, "the file"), wrong.Value, expected)
	}
	return fmt.Errorf("%s: %w; %s", path, err, expected)
}
