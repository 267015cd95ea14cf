package agent

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"
)

// The names of the tools.
const (
	GetProfile      = "get_profile"
	GetOrders       = "get_orders"
	SearchCatalog   = "search_catalog"
	SearchKnowledge = "search_knowledge"
	IssueCoupon     = "issue_coupon"
	StartReturn     = "start_return"
	StartExchange   = "start_exchange"
	HandOver        = "hand_over"
)

// Tool describes a tool to an agent. None takes a shopper's id.
type Tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Parameters  json.RawMessage `json:"parameters"`
}

type tool struct {
	name, description string
	// properties and required are the parts of the arguments' JSON Schema.
	properties, required string
	run                  func(*Session, context.Context, []byte) (any, error)
}

const (
	queryProperty  = `"query":{"type":"string","description":"A few words, in the shopper's language."}`
	reasonProperty = `"reason":{"type":"string","description":"Why, in one sentence."}`
	lineProperties = `"order":{"type":"string","description":"The order number."},` +
		`"sku":{"type":"string","description":"The item's SKU in that order."},` +
		`"quantity":{"type":"integer","description":"How many; leave out for all."},` + reasonProperty
	confirmationNote = " Call it as soon as you know the item. If it is refused with needs_confirmation, " +
		"a question on the item's condition is added to your reply: ask nothing yourself, and call again once the shopper has answered."
)

var tools = []tool{
	{GetProfile, "The signed-in shopper's profile, loyalty tier and coupon cap.", ``, ``, typed((*Session).profile)},
	{GetOrders, "The signed-in shopper's latest orders, or one of them by number.",
		`"order":{"type":"string","description":"An order number; leave out for the latest orders."}`, ``, typed((*Session).orders)},
	{SearchCatalog, "Search the products, with prices, sizes and stock. Searches in a turn are limited.",
		queryProperty, `"query"`, typed((*Session).searchCatalog)},
	{SearchKnowledge, "Search the shop's policies and help pages. Searches in a turn are limited.",
		queryProperty, `"query"`, typed((*Session).searchKnowledge)},
	{IssueCoupon, "Issue a discount code, within the cap of the shopper's tier. A shopper holds one at a time.",
		`"percent":{"type":"integer","description":"One of the profile's coupon_percents."},` + reasonProperty, `"percent"`, typed((*Session).issueCoupon)},
	{StartReturn, "Start the return of an item." + confirmationNote,
		lineProperties, `"order","sku"`, typed((*Session).startReturn)},
	{StartExchange, "Start the exchange of an item for another size or colour of the same product." + confirmationNote,
		lineProperties + `,"new_sku":{"type":"string","description":"The SKU wanted instead, from the catalogue."}`, `"order","sku","new_sku"`, typed((*Session).startExchange)},
	{HandOver, "Pass the conversation to a person on the shop's team.", reasonProperty, `"reason"`, typed((*Session).handOver)},
}

// Tools describes the tools that a session offers.
func Tools() []Tool {
	described := make([]Tool, len(tools))
	for i, t := range tools {
		described[i] = Tool{t.name, t.description, objectSchema(t.properties, t.required)}
	}
	return described
}

func objectSchema(properties, required string) json.RawMessage {
	return fmt.Appendf(nil, `{"type":"object","properties":{%s},"required":[%s]}`, properties, required)
}

// typed decodes a tool's arguments. An unknown one, such as a customer id or
// a "confirmed" flag, is refused: ignoring it would let the agent believe that
// it had worked.
func typed[Args, Result any](run func(*Session, context.Context, Args) (Result, error)) func(*Session, context.Context, []byte) (any, error) {
	return func(s *Session, ctx context.Context, raw []byte) (any, error) {
		var args Args
		dec := json.NewDecoder(bytes.NewReader(raw))
		dec.DisallowUnknownFields()
		if err := dec.Decode(&args); err != nil {
			return nil, refuse(BadArguments, "The arguments do not fit the tool's schema: %v.", err)
		}
		return run(s, ctx, args)
	}
}

func (s *Session) run(ctx context.Context, name string, args []byte) (any, error) {
	i := slices.IndexFunc(tools, func(t tool) bool { return t.name == name })
	if i < 0 {
		return nil, refuse(BadArguments, "There is no tool called %q.", name)
	}
	return tools[i].run(s, ctx, args)
}

func refuse(g Guard, format string, args ...any) *Refusal {
	return &Refusal{Guard: g, Detail: fmt.Sprintf(format, args...)}
}

func (r *Refusal) at(limit int) *Refusal {
	r.Limit = limit
	return r
}
