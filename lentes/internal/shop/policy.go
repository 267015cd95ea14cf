package shop

import (
	"embed"
	"strings"
)

//go:embed demo/*.md
var policyFiles embed.FS

// MissingPolicyID names the policy that the demo shop leaves out of its
// knowledge, so that a rehearsal has a gap to find.
const MissingPolicyID = "demo:garantia"

// Policy is a knowledge source of the demo shop: Markdown, with a Portuguese
// half and an English half.
type Policy struct{ ID, Title, Text string }

// DemoPolicies are the sources that the demo shop starts with.
func DemoPolicies() []Policy {
	var policies []Policy
	for _, id := range []string{"demo:trocas", "demo:entrega", "demo:fidelidade", "demo:pagamento"} {
		p, _ := DemoPolicy(id)
		policies = append(policies, p)
	}
	return policies
}

// DemoPolicy returns a shipped policy by id, the missing one included.
func DemoPolicy(id string) (Policy, bool) {
	text, err := policyFiles.ReadFile(strings.Replace(id, ":", "/", 1) + ".md")
	if !IsDemoPolicy(id) || err != nil {
		return Policy{}, false
	}
	heading, _, _ := strings.Cut(string(text), "\n")
	return Policy{ID: id, Title: strings.TrimPrefix(heading, "# "), Text: string(text)}, true
}

// IsDemoPolicy reports whether a source id is one of the demo shop's.
func IsDemoPolicy(id string) bool { return strings.HasPrefix(id, "demo:") }
