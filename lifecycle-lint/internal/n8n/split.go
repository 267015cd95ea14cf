package n8n

import "slices"

// dropsUnmatched reports whether the node is a switch with no fallback that
// picks between messages, so that whoever fits no rule gets none. It is given the
// benefit of the doubt where its rules may well cover everybody: two ways, ranges
// and negations, or labels that the workflow's own code or model assigned.
func (n *node) dropsUnmatched() bool {
	if n.kind != "switch" || len(n.outputs) < 3 || n.params.IsEmpty() || n.marks&scripted != 0 || n.params.Get("mode").Text() == "expression" {
		return false
	}
	fallback := n.params.Get("options").Get("fallbackOutput").Or(n.params.Get("fallbackOutput").Or("none"))
	if fallback != "none" && fallback != "-1" {
		return false
	}
	if containsAny(n.params.Raw(), `"gt`, `"lt`, `"not`, `"boolean"`, `"exists"`, `"smaller`, `"larger`) {
		return false
	}
	seen := map[*node]bool{}
	var leadsToMessage func(*node) bool
	leadsToMessage = func(n *node) bool {
		if seen[n] {
			return false
		}
		seen[n] = true
		return n.role == sends || slices.ContainsFunc(slices.Concat(n.outputs...), leadsToMessage)
	}
	return leadsToMessage(n)
}

// partsPeople reports whether targets that all run are each for different people:
// queries that a schedule sets off before it has anyone in hand, or tests of one
// field, such as "day 1?" beside "day 3?".
func (n *node) partsPeople(targets []*node) bool {
	if n.marks&peopled == 0 && !slices.ContainsFunc(targets, func(to *node) bool { return to.role == sends || to.role == waits }) {
		return true
	}
	field := targets[0].testedField()
	return field != "" && !slices.ContainsFunc(targets, func(to *node) bool { return to.testedField() != field })
}

// testedField returns what the first condition of an If or a Filter looks at.
func (n *node) testedField() string {
	if n.role != splits {
		return ""
	}
	for _, list := range n.params.Get("conditions").Members() {
		if conditions := list.Items(); len(conditions) > 0 {
			return conditions[0].Get("leftValue", "value1").Text()
		}
	}
	return ""
}
