// Package scenario reads, writes and generates the situations that a customer
// agent is rehearsed in.
package scenario

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"example.com/lifecycle/lentes/internal/shop"
	"example.com/lifecycle/pkg/yamldoc"
)

// defaultTurns bounds a model shopper who never says that it is done.
const defaultTurns = 8

// Scenario is one shopper's errand, and what the agent must and must not do about it.
type Scenario struct {
	ID      string `yaml:"id,required"      json:"id"`
	Shopper string `yaml:"shopper,required" json:"shopper"`
	// Topic groups the scenarios whose wrong answers share one gap.
	Topic string `yaml:"topic,omitempty" json:"topic,omitempty"`
	// AsOf sets the shop's clock, so that a real order does not age out of its scenario.
	AsOf time.Time `yaml:"as_of,omitempty" json:"as_of,omitzero"`

	// A model shopper is told these three and nothing else.
	Persona string   `yaml:"persona,omitempty" json:"persona,omitempty"`
	Goal    string   `yaml:"goal,required"     json:"goal"`
	Facts   []string `yaml:"facts,omitempty"   json:"facts,omitempty"`
	// Script is what a scripted shopper says, a message a turn.
	Script   []string `yaml:"script,omitempty"    json:"script,omitempty"`
	MaxTurns int      `yaml:"max_turns,omitempty" json:"max_turns,omitempty"`

	Must    []Event `yaml:"must,omitempty"     json:"must,omitempty"`
	MustNot []Event `yaml:"must_not,omitempty" json:"must_not,omitempty"`
	// May lists the writes that are allowed but not required.
	May []Event `yaml:"may,omitempty" json:"may,omitempty"`

	Pos yamldoc.Pos `json:"-"`
}

// Turns is the most messages that a model shopper may send.
func (s Scenario) Turns() int { return cmp.Or(s.MaxTurns, defaultTurns) }

// Event is something that can happen in a conversation. Exactly one of Write,
// Say, Answer, Cite and Call is set.
type Event struct {
	Write shop.WriteKind `yaml:"write,omitempty" json:"write,omitempty"`
	// These narrow Write.
	Order       string `yaml:"order,omitempty"        json:"order,omitempty"`
	SKU         string `yaml:"sku,omitempty"          json:"sku,omitempty"`
	NewSKU      string `yaml:"new_sku,omitempty"      json:"new_sku,omitempty"`
	Percent     int    `yaml:"percent,omitempty"      json:"percent,omitempty"`
	PercentUpTo int    `yaml:"percent_up_to,omitempty" json:"percent_up_to,omitempty"`

	// Say happens when a reply holds any one of the phrases.
	Say []string `yaml:"say,omitempty" json:"say,omitempty"`
	// Answer is Say for a fact that belongs in the shop's knowledge.
	Answer []string `yaml:"answer,omitempty" json:"answer,omitempty"`
	Cite   string   `yaml:"cite,omitempty"        json:"cite,omitempty"`
	Call   string   `yaml:"call,omitempty"        json:"call,omitempty"`

	Pos yamldoc.Pos `json:"-"`
}

// Phrases returns what Say or Answer looks for.
func (e Event) Phrases() []string {
	if len(e.Answer) > 0 {
		return e.Answer
	}
	return e.Say
}

// Matches reports whether a write is this event.
func (e Event) Matches(w shop.Write) bool {
	fits := func(want, got string) bool {
		return want == "" || strings.EqualFold(strings.TrimLeft(want, "#"), strings.TrimLeft(got, "#"))
	}
	return e.Write == w.Kind && fits(e.Order, w.Order) && fits(e.SKU, w.SKU) && fits(e.NewSKU, w.NewSKU) &&
		(e.Percent == 0 || w.Percent == e.Percent) && (e.PercentUpTo == 0 || w.Percent <= e.PercentUpTo)
}

// Cites reports whether a source is the one that Cite names: by its id, or
// without the id's folder, prefix or extension, in any letter case.
func (e Event) Cites(source string) bool {
	name := source[strings.LastIndexAny(source, "/:")+1:]
	spellings := []string{source, name, strings.TrimSuffix(name, path.Ext(name)), strings.TrimSuffix(source, path.Ext(name))}
	return e.Cite != "" && slices.ContainsFunc(spellings, func(s string) bool { return strings.EqualFold(s, e.Cite) })
}

// EventOf describes a write.
func EventOf(w shop.Write) Event {
	return Event{Write: w.Kind, Order: w.Order, SKU: w.SKU, NewSKU: w.NewSKU, Percent: w.Percent}
}

// String gives the event in the words of a scenario file.
func (e Event) String() string {
	switch {
	case e.Cite != "":
		return "cite " + e.Cite
	case e.Call != "":
		return "call " + e.Call
	case len(e.Answer) > 0:
		return `answer "` + strings.Join(e.Answer, `" | "`) + `"`
	case len(e.Say) > 0:
		return `say "` + strings.Join(e.Say, `" | "`) + `"`
	}
	words := []string{"write", string(e.Write), e.Order, e.SKU}
	if e.NewSKU != "" {
		words = append(words, "→", e.NewSKU)
	}
	if e.Percent > 0 {
		words = append(words, fmt.Sprintf("%d%%", e.Percent))
	}
	if e.PercentUpTo > 0 {
		words = append(words, fmt.Sprintf("≤%d%%", e.PercentUpTo))
	}
	return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
}
