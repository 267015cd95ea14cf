package studio

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"example.com/lifecycle/lentes/internal/agent"
	"example.com/lifecycle/lentes/internal/rehearsal"
	"example.com/lifecycle/lentes/internal/runs"
	"example.com/lifecycle/lentes/internal/shop"
	"example.com/lifecycle/pkg/i18n"
)

// picked is the run that a page is about, and the others on offer.
type picked struct {
	Run     runs.Run // zero when no run has finished
	Choices []runs.Run
}

// pickRun takes the run that the address names, or else the newest that is no rerun.
func (s *Studio) pickRun(v *visit) (p picked, err error) {
	if p.Choices, err = s.finishedRuns(v); err != nil {
		return p, err
	}
	id := v.FormValue("run")
	if id == "" && len(p.Choices) == 0 {
		return p, nil
	} else if id == "" {
		newest := p.Choices[max(0, slices.IndexFunc(p.Choices, func(r runs.Run) bool { return r.Parent == "" }))]
		id = cmp.Or(newest.Parent, newest.ID)
	}
	p.Run, err = s.finishedRun(v, id)
	p.Choices = including(p.Choices, p.Run)
	return p, err
}

func (s *Studio) finishedRun(v *visit, id string) (runs.Run, error) {
	run, err := s.visibleRun(v, id)
	if err == nil && !run.Finished() {
		err = problem{http.StatusConflict, i18n.M("O ensaio %s ainda não terminou.", "Run %s has not finished.", run.ID)}
	}
	return run, err
}

func including(choices []runs.Run, run runs.Run) []runs.Run {
	if slices.ContainsFunc(choices, func(r runs.Run) bool { return r.ID == run.ID }) {
		return choices
	}
	return append(choices, run)
}

func (s *Studio) gapsPage(v *visit) (err error) {
	var page struct {
		picked
		Summary runs.Summary
	}
	if page.picked, err = s.pickRun(v); err == nil && page.Run.ID != "" {
		page.Summary, err = s.Stage.Summary(v.Context(), page.Run.ID)
	}
	if err != nil {
		return err
	}
	return v.show("gaps", page)
}

type gapPage struct {
	Gap      runs.Gap
	Run      runs.Run
	List     conversationList
	Guidance agent.Guidance
	// Sample is the policy that the demo leaves out, when this gap is its absence.
	Sample shop.Policy
}

func (s *Studio) visibleGap(v *visit) (runs.Gap, runs.Run, error) {
	id, _, _ := strings.Cut(v.PathValue("gap"), "-")
	run, err := s.finishedRun(v, id)
	if err != nil {
		return runs.Gap{}, run, err
	}
	gap, err := s.Stage.Gap(v.Context(), v.PathValue("gap"))
	if err == nil && gap.Run != run.ID { // a short name is looked up in another run
		err = errNotFound
	}
	return gap, run, err
}

func (s *Studio) gapPage(v *visit) (err error) {
	var page gapPage
	if page.Gap, page.Run, err = s.visibleGap(v); err != nil {
		return err
	}
	if page.List, err = s.listConversations(v, page.Run.ID, runs.Page{Cause: page.Gap.Cause}); err != nil {
		return err
	}
	if page.Guidance, err = s.Chats.Records.Guidance(v.Context(), 0); err != nil {
		return err
	}
	if s.demo {
		page.Sample, _ = shop.DemoPolicy("demo:" + page.Gap.Cause.Subject())
	}
	return v.show("gap", page)
}

// fixAndRerun saves the fix that the form holds, if any, and reruns the gap.
func (s *Studio) fixAndRerun(v *visit) error {
	gap, _, err := s.visibleGap(v)
	if err != nil {
		return err
	}
	switch v.PostFormValue("fix") {
	case "source":
		_, err = s.saveSource(v)
	case "guidance":
		err = s.saveGuidance(v)
	}
	if err != nil {
		return err
	}
	run, err := s.Stage.Rerun(v.Context(), rehearsal.Retry{Gap: gap.ID})
	if err != nil {
		return badInput(err)
	}
	return s.launch(v, run)
}
