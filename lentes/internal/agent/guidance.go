package agent

import "time"

// Guidance is one version of a shop's instructions to its agent. It shapes
// tone and judgement; it cannot loosen a guard.
type Guidance struct {
	Version   int       `json:"version"`
	Text      string    `json:"text"`
	Note      string    `json:"note,omitempty"`
	CreatedAt time.Time `json:"created_at,omitzero"`
}

// DefaultGuidance is version 1, which every store starts from.
func DefaultGuidance() Guidance {
	return Guidance{Version: 1, Note: "built in", Text: `Be warm, brief and direct: two or three sentences are usually enough.
Look at the shopper's orders before you ask for details that they hold.
When a rule stops a request, say which rule, cite the policy, and offer what you can do.
Offer a coupon only when the shopper asks for one.
Hand over when the shopper asks for a person, reports a defect or a wrong charge, or asks something that the sources do not answer.`}
}
