package scoreboard

import (
	"context"

	"example.com/lifecycle/lentes/internal/check"
	"example.com/lifecycle/lentes/internal/fixture"
)

// Use is one answer of a lens to real input.
type Use struct {
	Lens       string       `json:"lens"`
	Version    string       `json:"version"`
	Model      string       `json:"model"`
	Status     check.Status `json:"status"`
	Output     string       `json:"output"`
	Code       Tally        `json:"codigo"`
	Judge      Tally        `json:"juiz"`
	Checks     []Result     `json:"checks"`
	NotChecked []string     `json:"not_checked,omitempty"`
	NotFor     string       `json:"nao_decide"`
	Spend      Spend        `json:"spend"`
}

// ScoreUse scores a set that has a single case.
func ScoreUse(ctx context.Context, set *fixture.Set, notChecked []string, options Options) (Use, error) {
	v, err := scoreSet(ctx, set, options)
	status := check.Pass
	if v.Code.Errors+v.Judge.Errors > 0 {
		status = check.Error
	} else if v.Code.Failed > 0 || options.FailOnJudge && v.Judge.Failed > 0 {
		status = check.Fail
	}
	return Use{
		Status: status,
		Lens:   set.Lens.ID, Version: v.ID, Model: v.Model, Output: v.Cases[0].Output, Code: v.Code, Judge: v.Judge,
		Checks: v.Cases[0].Checks, NotChecked: notChecked, NotFor: set.Lens.Provenance.NotFor, Spend: v.Spend,
	}, err
}
