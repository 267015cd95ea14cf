package rehearsal

import (
	"context"
	"fmt"

	"example.com/lifecycle/lentes/internal/runs"
)

// Retry is a rerun to start.
type Retry struct {
	Gap    string
	Trials int // 0 is as many as it takes to tell a fix from luck
	// Guidance is a version; 0 is the newest.
	Guidance int
	// Agent, when set, replaces the parent's agent with that of this cast.
	Agent *runs.Cast
	// Baseline changes nothing: it tries the parent's agent, guidance and sources
	// again, and verdicts on the gap are then weighed against these fresh trials.
	Baseline bool
}

// Rerun stores a run of the scenarios that exposed a gap, linked to its parent.
// The shop, the shoppers and the judge stay the parent's, so that only the fix differs.
func (s Stage) Rerun(ctx context.Context, retry Retry) (runs.Run, error) {
	gap, err := s.Gap(ctx, retry.Gap)
	if err != nil {
		return runs.Run{}, err
	}
	parent, err := s.Run(ctx, gap.Run)
	switch {
	case err != nil:
		return parent, err
	case parent.Kind == runs.Import:
		return parent, fmt.Errorf("%s was imported, so there is no agent to run again; its conversations can be labelled and re-judged", parent.ID)
	case !parent.Finished():
		return parent, runs.ErrUnfinished(parent)
	}
	run := runs.Run{Kind: runs.Baseline, Parent: parent.ID, Gap: gap.ID, Demo: parent.Demo, Trials: retry.Trials, Cast: parent.Cast, JudgePrompt: parent.JudgePrompt}
	world, err := s.World(ctx, parent.ID)
	if err != nil {
		return run, err
	}
	if !retry.Baseline {
		run.Kind = runs.Rerun
		if retry.Agent != nil {
			run.Cast.Agent, run.Cast.AgentURL = retry.Agent.Agent, retry.Agent.AgentURL
		}
		if err := s.refresh(ctx, &world, retry.Guidance); err != nil {
			return run, err
		}
	}
	if run.Trials == 0 {
		if run.Trials, err = s.TrialsToProve(ctx, gap); err != nil {
			return run, err
		}
	}
	cases, err := s.GapCases(ctx, gap)
	if err != nil {
		return run, err
	}
	return s.create(ctx, run, world, cases)
}

// baselineFor queues a baseline for a finished rerun that was clean, but whose
// parent failed too seldom to rule out luck. That takes no second chance: against
// such a parent no result could have counted. needed is false for any other run,
// and where a baseline would be the same as the rerun.
func (s Stage) baselineFor(ctx context.Context, run runs.Run) (baseline runs.Run, needed bool, err error) {
	if run.Kind != runs.Rerun {
		return baseline, false, nil
	}
	if run, err = s.Run(ctx, run.ID); err != nil {
		return baseline, false, err
	}
	proof, err := s.Prove(ctx, run)
	if err != nil || proof.Standing != runs.Unproven || proof.Baseline {
		return baseline, false, err
	}
	if changed, err := s.differsFromParent(ctx, run); err != nil || !changed {
		return baseline, false, err
	}
	if proof.Measuring != "" {
		baseline, err = s.Resume(ctx, proof.Measuring)
	} else {
		baseline, err = s.Rerun(ctx, Retry{Gap: run.Gap, Trials: run.Trials, Baseline: true})
	}
	return baseline, err == nil, err
}

func (s Stage) differsFromParent(ctx context.Context, run runs.Run) (bool, error) {
	parent, err := s.Run(ctx, run.Parent)
	if err != nil || parent.Cast != run.Cast || parent.Guidance != run.Guidance {
		return true, err
	}
	world, err := s.World(ctx, parent.ID)
	if err != nil {
		return false, err
	}
	added, err := s.Knowledge.AddedSince(ctx, world.Knowledge)
	return len(added) > 0, err
}
