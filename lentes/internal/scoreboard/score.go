package scoreboard

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"

	"example.com/lifecycle/lentes/internal/check"
	"example.com/lifecycle/lentes/internal/fixture"
	"example.com/lifecycle/lentes/internal/judge"
	"example.com/lifecycle/lentes/internal/lens"
	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/llm"
	"example.com/lifecycle/pkg/stats"
)

// scoreSet runs the checks of one version on one model. It fails only if ctx ends.
func scoreSet(ctx context.Context, set *fixture.Set, options Options) (*Version, error) {
	cases := set.Lens.Cases
	v := &Version{
		ID: set.Version.ID, Model: set.Model, Current: set.Version == set.Lens.Current(),
		Note: set.Version.Note, Prompt: set.Version.Text(), Cases: make([]Case, len(cases)),
	}
	const fewestWorthACore = 256
	scorers := make([]scorer, min(runtime.GOMAXPROCS(0), len(cases)/fewestWorthACore+1))
	var group sync.WaitGroup
	for n := range scorers {
		s := &scorers[n]
		*s = scorer{set: set, options: options, prompt: v.Prompt}
		group.Go(func() {
			for i := n * len(cases) / len(scorers); i < (n+1)*len(cases)/len(scorers) && ctx.Err() == nil; i++ {
				v.Cases[i] = s.scoreCase(&cases[i])
			}
		})
	}
	group.Wait()
	v.count()
	v.describe(scorers)
	return v, ctx.Err()
}

// scorer scores a share of the cases, and notes which fixtures it used.
type scorer struct {
	set     *fixture.Set
	options Options
	prompt  string

	used    []*fixture.Entry
	lacking Lacking
}

func (s *scorer) scoreCase(c *lens.Case) Case {
	scored := Case{ID: c.ID, Input: s.set.Version.Input(c), Checks: make([]Result, 0, len(c.Checks))}
	if !s.set.Needs(c) {
		return scored
	}
	for _, k := range c.Checks {
		scored.Checks = append(scored.Checks, Result{Name: k.Name, Label: k.Label(), Family: k.Family, Status: check.Pass})
	}
	request := s.set.Version.Request(s.set.Model, c)
	hash, repeats, shownPasses := request.Hash(), max(s.options.Repeats, s.set.Repeats(c)), true
	for repeat := 1; repeat <= repeats; repeat++ {
		answer, state := s.set.Answer(c, repeat, hash)
		if state != fixture.Fresh {
			lack := s.lackOfAnswer(state)
			for i := range scored.Checks {
				scored.Checks[i].add(lack, s.options.Lang)
				scored.Checks[i].Lacking = true
			}
			continue
		}
		if passes := s.scoreAnswer(c, &scored, request, answer); scored.Output == "" || shownPasses && !passes {
			scored.Output, shownPasses = answer.Text, passes
		}
	}
	for i := range scored.Checks {
		if r := &scored.Checks[i]; repeats > 1 && r.Status == check.Fail {
			r.Detail = s.options.Lang.T("%d de %d respostas: %s", "%d of %d answers: %s", r.Passes.Misses(), r.Passes.N, r.Detail)
		}
	}
	return scored
}

func (s *scorer) scoreAnswer(c *lens.Case, scored *Case, request llm.Request, answer *fixture.Entry) (passes bool) {
	s.used = append(s.used, answer)
	subject := check.Subject{Output: answer.Text, Input: scored.Input, Prompt: s.prompt, Latency: answer.Latency, Usage: answer.Usage}
	var code, verdicts stats.Count
	for i, k := range c.Checks {
		var result check.Result
		family := &code
		if k.Family == lens.Judge {
			result, family = s.verdict(k, request, answer), &verdicts
		} else {
			result = k.Code.Run(subject)
		}
		scored.Checks[i].add(result, s.options.Lang)
		trial(family, result.Status == check.Pass)
	}
	if code.N > 0 {
		trial(&scored.code, code.Misses() == 0)
	}
	if verdicts.N > 0 {
		trial(&scored.judge, verdicts.Misses() == 0)
	}
	return code.Misses() == 0 && verdicts.Misses() == 0
}

func trial(count *stats.Count, hit bool) {
	if count.N++; hit {
		count.Hits++
	}
}

// add takes in one more answer's result, and keeps the first reason for the worst.
func (r *Result) add(result check.Result, lang i18n.Lang) {
	trial(&r.Passes, result.Status == check.Pass)
	if status := worse(r.Status, result.Status); status != r.Status || r.Passes.N == 1 {
		r.Status, r.Detail = status, result.Detail.In(lang)
	}
}

func (s *scorer) lackOfAnswer(state fixture.State) check.Result {
	if state == fixture.Stale {
		s.lacking.Stale++
		return unknown(i18n.M("fixture desatualizada: o prompt, o caso ou os parâmetros mudaram", "stale fixture: the prompt, the case or the parameters changed"))
	}
	s.lacking.Missing++
	return unknown(i18n.M("sem fixture", "no fixture"))
}

func (s *scorer) verdict(k *lens.Check, request llm.Request, answer *fixture.Entry) check.Result {
	entry, state := s.set.Verdict(k, request, answer)
	if state != fixture.Fresh {
		s.lacking.Verdicts++
	}
	switch state {
	case fixture.Missing:
		return unknown(i18n.M("sem veredito gravado", "no verdict recorded"))
	case fixture.Stale:
		return unknown(i18n.M("veredito desatualizado: a resposta ou o critério mudou", "stale verdict: the answer or the criterion changed"))
	}
	s.used = append(s.used, entry)
	verdict, err := judge.Read(entry.Text)
	switch {
	case err != nil:
		return unknown(i18n.M("resposta ilegível do juiz (%s): %q", "the judge's reply cannot be read (%s): %q", err, check.Excerpt(entry.Text)))
	case verdict.Pass:
		return check.Result{Status: check.Pass, Detail: i18n.Verbatim(verdict.Reason)}
	}
	return check.Result{Status: check.Fail, Detail: i18n.Verbatim(verdict.Reason)}
}

func unknown(why i18n.Message) check.Result { return check.Result{Status: check.Error, Detail: why} }

func (v *Version) count() {
	for _, c := range v.Cases {
		for _, r := range c.Checks {
			v.Repeats = max(v.Repeats, r.Passes.N)
			switch tally := v.Tally(r.Family); r.Status {
			case check.Pass:
				tally.Passed++
			case check.Fail:
				tally.Failed++
			case check.Error:
				tally.Errors++
			}
		}
	}
}

// describe says where the scored fixtures came from and what they took.
func (v *Version) describe(scorers []scorer) {
	var latencies []int64
	var usage llm.Usage
	answers := 0
	for _, s := range scorers {
		v.Lacking = Lacking{v.Lacking.Missing + s.lacking.Missing, v.Lacking.Stale + s.lacking.Stale, v.Lacking.Verdicts + s.lacking.Verdicts}
		for _, e := range s.used {
			v.Sample = v.Sample || e.Sample
			if last := len(v.Edited) - 1; e.Edited() && (last < 0 || v.Edited[last] != e.Case) {
				v.Edited = append(v.Edited, e.Case)
			}
			if e.Check != "" {
				v.Judges = including(v.Judges, e.Judge)
				continue
			}
			answers, usage, v.Served = answers+1, usage.Plus(e.Usage), including(v.Served, e.Served)
			v.Without = including(v.Without, e.Without)
			if v.Recorded = cmp.Or(v.Recorded, e.Date); e.Date.Before(v.Recorded) {
				v.Recorded = e.Date
			}
			if e.Latency > 0 {
				latencies = append(latencies, e.Latency.Milliseconds())
			}
		}
	}
	if n := len(latencies); n > 0 {
		slices.Sort(latencies)
		v.Spend.MedianMS, v.Spend.P95MS = latencies[(n-1)/2], latencies[(n*95-1)/100]
	}
	if answers > 0 {
		v.Spend.Tokens = float64(usage.Tokens()) / float64(answers)
		if !usage.Unpriced {
			v.Spend.Cost = new(usage.Cost / float64(answers))
		}
	}
}

func including(names []string, name string) []string {
	if name == "" || slices.Contains(names, name) {
		return names
	}
	return append(names, name)
}
