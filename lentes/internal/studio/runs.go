package studio

import (
	"net/http"
	"strconv"
	"strings"

	"example.com/lifecycle/lentes/internal/rehearsal"
	"example.com/lifecycle/lentes/internal/runs"
	"example.com/lifecycle/pkg/i18n"
)

// Rendering rows is most of what a page costs, so these two lists are short.
const (
	runsListed          = 8
	conversationsListed = 12
)

type runsPage struct {
	Runs  []runs.Summary
	Older int
	Cast  runs.Cast
}

func (s *Studio) runsPage(v *visit) error {
	listed, err := s.Stage.List(v.Context(), v.number("before"), runsListed+1)
	if err != nil {
		return err
	}
	page := runsPage{Cast: s.Cast}
	if len(listed) > runsListed {
		listed, page.Older = listed[:runsListed], listed[runsListed-1].Number
	}
	for _, run := range listed {
		if !v.maySee(run) {
			continue
		}
		row := runs.Summary{Run: run}
		if run.Finished() {
			if row.Totals, err = s.Stage.Totals(v.Context(), run); err != nil {
				return err
			}
		}
		page.Runs = append(page.Runs, row)
	}
	return v.show("runs", page)
}

// number reads a whole parameter; anything else is 0, its default.
func (v *visit) number(name string) int {
	n, err := strconv.ParseInt(strings.TrimSpace(v.FormValue(name)), 10, 32)
	if err != nil {
		return 0
	}
	return int(n)
}

// maySee keeps from visitors the real shop's runs, and the imported ones, that a
// store can hold beside the demo's.
func (v *visit) maySee(run runs.Run) bool { return v.Admin || run.Demo }

func (s *Studio) visibleRun(v *visit, id string) (runs.Run, error) {
	run, err := s.Stage.Run(v.Context(), id)
	if err == nil && !v.maySee(run) {
		err = errSignIn
	}
	return run, err
}

type runPage struct {
	runs.Summary
	// Proof is what a rerun shows of its gap.
	Proof *runs.Proof
	List  conversationList
}

func (s *Studio) runPage(v *visit) error {
	ctx := v.Context()
	run, err := s.visibleRun(v, v.PathValue("run"))
	if err != nil {
		return err
	}
	if now := s.stateOf(run); !run.Finished() || now.Proving {
		if err := s.fill(ctx, &now); err != nil {
			return err
		}
		return v.show("running", now)
	}
	var page runPage
	if page.Summary, err = s.Stage.Summary(ctx, run.ID); err != nil {
		return err
	}
	if run.Kind == runs.Rerun {
		proof, err := s.Stage.Prove(ctx, run)
		if err != nil {
			return err
		}
		page.Proof = &proof
	}
	show := v.FormValue("show")
	page.List, err = s.listConversations(v, run.ID, runs.Page{Failed: show == "failed", Broken: show == "errors", Scenario: v.FormValue("scenario")})
	if err != nil {
		return err
	}
	return v.show("run", page)
}

type conversationList struct {
	Rows []runs.Conversation
	Next int
}

func (s *Studio) listConversations(v *visit, run string, filter runs.Page) (conversationList, error) {
	filter.After, filter.Limit = v.number("after"), conversationsListed+1
	rows, err := s.Stage.Conversations(v.Context(), run, filter)
	if len(rows) > conversationsListed {
		return conversationList{rows[:conversationsListed], rows[conversationsListed-1].Place}, err
	}
	return conversationList{Rows: rows}, err
}

func (s *Studio) startRun(v *visit) error {
	trials := v.number("trials")
	if trials < 1 {
		return problem{http.StatusBadRequest, i18n.M("Peça ao menos uma tentativa.", "Ask for at least one trial.")}
	}
	scenarios, err := s.Scenarios()
	if err != nil {
		return badInput(err)
	}
	run, err := s.Stage.Start(v.Context(), rehearsal.Plan{Desk: s.Chats.Desk, Scenarios: scenarios, Trials: trials, Cast: s.Cast})
	if err != nil {
		return badInput(err)
	}
	return s.launch(v, run)
}

type conversationPage struct {
	runs.Record
	Labels []runs.Label
}

func (s *Studio) conversationPage(v *visit) error {
	run, err := s.visibleRun(v, v.PathValue("run"))
	if err != nil {
		return err
	}
	record, err := s.Stage.Record(v.Context(), run.ID+"."+v.PathValue("place"))
	if err != nil {
		return err
	}
	labels, err := s.Stage.LabelsOf(v.Context(), record.ID)
	if err != nil {
		return err
	}
	return v.show("conversation", conversationPage{record, labels})
}

// conversationPath turns "r7.12" into its page's address.
func conversationPath(id string) string { return "/runs/" + strings.Replace(id, ".", "/", 1) }

// finishedRuns are the choices of a run picker, newest first.
func (s *Studio) finishedRuns(v *visit) (finished []runs.Run, err error) {
	listed, err := s.Stage.List(v.Context(), 0, runsListed)
	for _, run := range listed {
		if run.Finished() && v.maySee(run) {
			finished = append(finished, run)
		}
	}
	return finished, err
}
