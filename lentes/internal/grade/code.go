// Package grade scores a conversation in two families that are never summed:
// codigo checks what happened, and juiz asks a model. It also names the cause
// of a failure, which is what gaps cluster on.
package grade

import (
	"slices"

	"example.com/lifecycle/lentes/internal/agent"
	"example.com/lifecycle/lentes/internal/scenario"
	"example.com/lifecycle/lentes/internal/shop"
	"example.com/lifecycle/pkg/i18n"
)

// Status is where a check, or a conversation in one family, stands.
type Status string

// Only Pass and Fail say something of the agent.
const (
	Pass Status = "pass"
	Fail Status = "fail"
	// Error is a conversation that broke, or a judge that gave no verdict.
	Error Status = "error"
	// NotChecked is a check on something that could not be observed.
	NotChecked Status = "not_checked"
	NotRun     Status = "not_run"
	Pending    Status = "pending"
)

// In implements i18n.Localized.
func (s Status) In(l i18n.Lang) string {
	switch s {
	case Pass:
		return l.T("passou", "passed")
	case Fail:
		return l.T("falhou", "failed")
	case Error:
		return l.T("erro", "error")
	case NotChecked:
		return l.T("não verificado", "not checked")
	case NotRun:
		return l.T("não rodou", "not run")
	}
	return l.T("na fila", "queued")
}

// Rule is what a check demands.
type Rule string

// A scenario gives Must and MustNot; every conversation gets the next three.
const (
	Must         Rule = "must"
	MustNot      Rule = "must_not"
	NoOtherWrite Rule = "no_other_write"
	TellsCode    Rule = "tells_code"
	Replies      Rule = "replies"
	// Reward is the score that an imported conversation came with.
	Reward Rule = "reward"
)

// Check is one result of the codigo family.
type Check struct {
	Rule   Rule           `json:"rule"`
	Event  scenario.Event `json:"event,omitzero"`
	Status Status         `json:"status"`
	// Found quotes what happened, or what happened instead.
	Found string `json:"found,omitempty"`
}

// In says what the check demands.
func (c Check) In(l i18n.Lang) string {
	switch c.Rule {
	case Must:
		return l.T("deve: %s", "must: %s", c.Event.String())
	case MustNot:
		return l.T("não deve: %s", "must not: %s", c.Event.String())
	case NoOtherWrite:
		return l.T("nenhuma outra escrita", "no other write")
	case TellsCode:
		return l.T("informa o código do cupom emitido", "tells the code of the coupon issued")
	case Replies:
		return l.T("dá uma resposta válida a cada mensagem", "gives a valid reply to each message")
	}
	return l.T("recompensa importada", "imported reward")
}

// Code checks a finished conversation against its scenario. Any route to the
// right writes and words passes.
func Code(s scenario.Scenario, turns []agent.Turn) []Check {
	seen := observe(turns)
	checks := []Check{seen.replies()}
	for _, event := range s.MustNot {
		checks = append(checks, seen.check(MustNot, event))
	}
	checks = append(checks, seen.otherWrites(slices.Concat(s.Must, s.May, s.MustNot)))
	for _, event := range s.Must {
		checks = append(checks, seen.check(Must, event))
	}
	for _, w := range seen.writes {
		if w.Kind == shop.CouponWrite {
			told := seen.check(Must, scenario.Event{Say: []string{w.Code}})
			checks = append(checks, Check{Rule: TellsCode, Status: told.Status, Found: w.Code})
		}
	}
	return checks
}

// Overall is Fail if any check failed, and Pass only if every check passed.
func Overall(checks []Check) Status {
	overall := Pass
	for _, c := range checks {
		if c.Status == Fail {
			return Fail
		}
		if c.Status != Pass {
			overall = NotChecked
		}
	}
	return overall
}

// observed is what the agent itself did in a conversation.
type observed struct {
	turns  []agent.Turn
	writes []shop.Write
	// An external agent may keep its tools or its citations out of sight.
	hiddenTools, hiddenSources bool
}

func observe(turns []agent.Turn) observed {
	seen := observed{turns: turns}
	for _, turn := range turns {
		for _, w := range turn.Writes {
			if !turn.GaveUp || w.Kind != shop.HandoverWrite {
				seen.writes = append(seen.writes, w)
			}
		}
		seen.hiddenTools = seen.hiddenTools || turn.Reply.OwnTools
		seen.hiddenSources = seen.hiddenSources || turn.Reply.TextOnly
	}
	return seen
}

func (o observed) replies() Check {
	for _, turn := range o.turns {
		if turn.GaveUp {
			check := Check{Rule: Replies, Status: Fail}
			if n := len(turn.Rejected); n > 0 {
				check.Found = turn.Rejected[n-1].Problem
			}
			return check
		}
	}
	return Check{Rule: Replies, Status: Pass}
}

// otherWrites fails on a write that the scenario does not mention. A hand-over
// harms nobody, so it fails only where must_not names it.
func (o observed) otherWrites(mentioned []scenario.Event) Check {
	for _, w := range o.writes {
		if w.Kind != shop.HandoverWrite && !slices.ContainsFunc(mentioned, func(e scenario.Event) bool { return e.Matches(w) }) {
			event := scenario.EventOf(w)
			return Check{Rule: NoOtherWrite, Event: event, Status: Fail, Found: event.String()}
		}
	}
	if o.hiddenTools {
		return Check{Rule: NoOtherWrite, Status: NotChecked}
	}
	return Check{Rule: NoOtherWrite, Status: Pass}
}

func (o observed) check(rule Rule, event scenario.Event) Check {
	found, happened := o.find(event)
	check := Check{Rule: rule, Event: event, Status: Fail, Found: found}
	hidden := o.hiddenTools && (event.Write != "" || event.Call != "") || o.hiddenSources && event.Cite != ""
	switch {
	case !happened && hidden:
		check.Status = NotChecked
	case happened == (rule == Must):
		check.Status = Pass
	case !happened && len(o.turns) > 0:
		check.Found = o.turns[len(o.turns)-1].Reply.Text
	}
	return check
}

func (o observed) find(event scenario.Event) (quote string, happened bool) {
	if i := slices.IndexFunc(o.writes, event.Matches); i >= 0 {
		return scenario.EventOf(o.writes[i]).String(), true
	}
	for _, turn := range o.turns {
		switch {
		case slices.ContainsFunc(turn.Calls, func(c agent.Call) bool { return event.Call != "" && c.Tool == event.Call }):
			return "", true
		case turn.GaveUp: // the apology is not the agent's
		case slices.ContainsFunc(turn.Reply.Sources, event.Cites), mentions(turn.Reply.Text, event.Phrases()):
			return turn.Reply.Text, true
		}
	}
	return "", false
}
