package agent

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/lifecycle/lentes/internal/shop"
)

// Check validates a reply against what the tools have returned in this
// conversation. Its error is written for the agent, which may try again.
func (s *Session) Check(r Reply) error { return s.check(r, s.validate) }

// checkProse is Check for a model's own words. A team's agent is spared it, so
// that a rehearsal shows what that agent would really have said.
func (s *Session) checkProse(r Reply) error {
	return s.check(r, func(r Reply) error { return cmp.Or(s.validate(r), s.inventedCode(r.Text), s.inventedWrite(r.Text)) })
}

func (s *Session) check(r Reply, validate func(Reply) error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	err := validate(r)
	if err != nil {
		s.turn.Rejected = append(s.turn.Rejected, Rejection{Reply: r, Problem: err.Error()})
	}
	return err
}

func (s *Session) validate(r Reply) error {
	if strings.TrimSpace(r.Text) == "" {
		return errors.New("the reply has no text")
	}
	if r.OwnTools { // there is nothing to check it against
		return nil
	}
	for _, id := range r.Sources {
		if !s.returned(id, Call.sources) {
			return fmt.Errorf("no tool returned the source %q; cite only a source from %s, or none", id, SearchKnowledge)
		}
	}
	for _, id := range r.Products {
		if !s.returned(id, Call.products) {
			return fmt.Errorf("no tool returned the product %q; show only a product id from %s or %s, or none", id, SearchCatalog, GetOrders)
		}
	}
	return nil
}

// returned reports whether any call of the conversation gave an id.
func (s *Session) returned(id string, idsOf func(Call) []string) bool {
	return id != "" && s.anyCall(func(c Call) bool { return slices.Contains(idsOf(c), id) })
}

// anyCall looks through the conversation's calls, this turn's first.
func (s *Session) anyCall(match func(Call) bool) bool {
	made := func(t Turn) bool { return slices.ContainsFunc(t.Calls, match) }
	return made(s.turn) || slices.ContainsFunc(s.conv.Turns, made)
}

func (c Call) sources() (ids []string) {
	for _, p := range c.Passages() {
		ids = append(ids, p.Source)
	}
	return ids
}

func (c Call) products() (ids []string) {
	var result struct {
		Orders   []shop.Order
		Products []shop.Product
	}
	if json.Unmarshal(c.Result, &result) != nil {
		return nil
	}
	for _, p := range result.Products {
		ids = append(ids, p.ID)
	}
	for _, o := range result.Orders {
		for _, it := range o.Items {
			ids = append(ids, it.ProductID)
		}
	}
	return ids
}
