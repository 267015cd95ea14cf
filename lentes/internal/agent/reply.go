package agent

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Check validates a reply against what the tools have returned in this
// conversation. Its error is written for the agent, which may try again.
func (s *Session) Check(r Reply) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	err := s.validate(r)
	if err != nil {
		s.turn.Rejected = append(s.turn.Rejected, Rejection{Reply: r, Problem: err.Error()})
	}
	return err
}

func (s *Session) validate(r Reply) error {
	if strings.TrimSpace(r.Text) == "" {
		return errors.New("the reply has no text")
	}
	if r.OwnTools || len(r.Sources)+len(r.Products) == 0 { // nothing to check, or nothing to check against
		return nil
	}
	sources, products := s.evidence()
	for _, id := range r.Sources {
		if !slices.Contains(sources, id) {
			return fmt.Errorf("no tool returned the source %q; cite only a source from %s, or none", id, SearchKnowledge)
		}
	}
	for _, id := range r.Products {
		if id == "" || !slices.Contains(products, id) {
			return fmt.Errorf("no tool returned the product %q; show only a product id from %s or %s, or none", id, SearchCatalog, GetOrders)
		}
	}
	return nil
}

// evidence lists the sources and products that tools have returned so far.
func (s *Session) evidence() (sources, products []string) {
	calls := slices.Clone(s.turn.Calls)
	for _, t := range s.conv.Turns {
		calls = append(calls, t.Calls...)
	}
	for _, c := range calls {
		var result struct {
			Found
			Orders
			Products
		}
		if c.Refused != "" || json.Unmarshal(c.Result, &result) != nil {
			continue
		}
		for _, p := range result.Passages {
			sources = append(sources, p.Source)
		}
		for _, p := range result.Products.Products {
			products = append(products, p.ID)
		}
		for _, o := range result.Orders.Orders {
			for _, it := range o.Items {
				products = append(products, it.ProductID)
			}
		}
	}
	return sources, products
}
