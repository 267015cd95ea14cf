package studio

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"

	"example.com/lifecycle/lentes/internal/grade"
	"example.com/lifecycle/lentes/internal/runs"
	"example.com/lifecycle/pkg/i18n"
)

type calibrationPage struct {
	picked
	Calibration runs.Calibration
	Prompt      runs.JudgePrompt
	// Judge is the model that would judge again, or "" when there is none.
	Judge string
}

func (s *Studio) calibrationPage(v *visit) (err error) {
	var page calibrationPage
	if page.picked, err = s.pickRun(v); err != nil {
		return err
	}
	if page.Run.ID != "" {
		if page.Calibration, err = s.Stage.Calibrate(v.Context(), page.Run.ID); err != nil {
			return err
		}
	}
	if page.Prompt, err = s.Stage.JudgePrompt(v.Context(), 0); err != nil {
		return err
	}
	page.Judge = cmp.Or(s.Cast.Judge, page.Run.Cast.Judge)
	return v.show("calibration", page)
}

type labelPage struct {
	runs.Blind
	Run string
}

// labelPage shows the next conversation with no label, and nothing of its verdicts.
func (s *Studio) labelPage(v *visit) error {
	run, err := s.visibleRun(v, v.FormValue("run"))
	if err != nil {
		return err
	}
	next, found, err := s.Stage.NextToLabel(v.Context(), run.ID, v.number("after"))
	if err != nil {
		return err
	}
	if !found {
		return v.goTo("/calibration?done=labelled&run=" + run.ID)
	}
	return v.show("label", labelPage{next, run.ID})
}

func (s *Studio) saveLabel(v *visit) error {
	record, err := s.Stage.Record(v.Context(), v.PostFormValue("conversation"))
	if err != nil {
		return err
	}
	passes := map[grade.Criterion]bool{}
	for _, criterion := range grade.Criteria() {
		if answer := v.PostFormValue(string(criterion)); answer == "pass" || answer == "fail" {
			passes[criterion] = answer == "pass"
		}
	}
	if len(passes) == 0 {
		return problem{http.StatusBadRequest, i18n.M("Responda a pelo menos um critério.", "Answer at least one criterion.")}
	}
	if err := s.Stage.Label(v.Context(), record.ID, passes, strings.TrimSpace(v.PostFormValue("note"))); err != nil {
		return badInput(err)
	}
	return v.goTo(fmt.Sprintf("/calibration/label?run=%s&after=%d&done=saved", record.Run, record.Place))
}

// rejudge saves the judge's prompt, if it changed, and judges a run's stored evidence again.
func (s *Studio) rejudge(v *visit) error {
	run, err := s.finishedRun(v, v.PostFormValue("run"))
	if err != nil {
		return err
	}
	prompt, err := s.Stage.SaveJudgePrompt(v.Context(), v.PostFormValue("prompt"), v.PostFormValue("note"))
	if err != nil {
		return badInput(err)
	}
	s.jobs.stop(run.ID)
	if run, err = s.Stage.Rejudge(v.Context(), run.ID, prompt.Version, s.Cast.Judge); err != nil {
		return badInput(err)
	}
	return s.launch(v, run)
}
