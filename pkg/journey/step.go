package journey

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"example.com/lifecycle/pkg/finding"
)

// Step is one thing that happens to a person. Its Type says which fields count.
type Step struct {
	ID   string
	Type StepType
	Name string // the label on the platform
	Note string
	Next string // a step's id or Leave; overrides what follows

	// Of a message.
	Channel            Channel
	Template           string
	RespectsQuietHours bool
	Draft              bool          // does not go out, though it counts as if it did
	SmartSending       time.Duration // dropped when its channel was used this recently
	Content            []Text        // subject, sender, body
	Filters            []Filter      // a message is skipped unless all hold; a branch's condition

	// Of a delay.
	Wait     time.Duration
	Until    string // set when the length is not fixed
	Throttle bool   // paces a batch of people, and is no wait between one person's messages

	// Of a delay that ends, or a message that goes out, at a time of day.
	At       string // "09:30"
	Timezone string // RecipientTimezone, a zone's name, or empty when unknown

	// Of a branch or a parallel step.
	Arms []Arm

	// Of a loop.
	To            string // the first step when empty
	MaxIterations int    // all passes; 0 never ends

	ChecksPurchase bool     // stops here whoever has bought since entering
	Emits          []string // events it causes, which may be another journey's Entry.Event

	Pos finding.Position
}

// StepType is what a step does.
type StepType string

// The step types.
const (
	Message  StepType = "message"
	Delay    StepType = "delay"
	Branch   StepType = "branch"
	Loop     StepType = "loop"
	Update   StepType = "update"
	Webhook  StepType = "webhook"
	Parallel StepType = "parallel"
	Opaque   StepType = "opaque"
)

// StepTypes lists the step types.
var StepTypes = []StepType{Message, Delay, Branch, Loop, Update, Webhook, Parallel, Opaque}

// Channel is how a message reaches a person.
type Channel string

// The channels.
const (
	Email    Channel = "email"
	Push     Channel = "push"
	SMS      Channel = "sms"
	WhatsApp Channel = "whatsapp"
	InApp    Channel = "in_app"
)

// Channels lists the channels.
var Channels = []Channel{Email, Push, SMS, WhatsApp, InApp}

// Intrusive reports whether the channel makes a phone ring.
func (c Channel) Intrusive() bool { return c == SMS || c == Push || c == WhatsApp }

// RecipientTimezone is the Timezone of a time that follows each person's clock.
const RecipientTimezone = "recipient"

// UntilReply is the Until of a delay that ends only when someone answers, or a system calls back.
const UntilReply = "a reply"

// Leave, as a step's Next or in an arm, takes the person out of the journey.
const Leave = "exit"

// Leaves reports whether a reference means "leave the journey", in either language.
func Leaves(ref string) bool { return strings.EqualFold(ref, Leave) || strings.EqualFold(ref, "sair") }

// Text is one piece of what a message sends.
type Text struct {
	Field string // "subject", "from", "body"...
	Value string
	Pos   finding.Position
}

// Arm is one way through a branch, or one strand of a parallel step.
type Arm struct {
	Name  string
	Steps []string // ids, or Leave
	Pos   finding.Position
}

// DefaultArm is the name to give an arm that takes whoever fits no other.
const DefaultArm = "default"

// IsDefault reports whether the arm takes whoever fits no other.
func (a Arm) IsDefault() bool {
	return slices.Contains([]string{DefaultArm, "else", "otherwise", "padrao", "padrão"}, strings.ToLower(a.Name))
}

// Label returns what a person would call the step: its name, or else its id.
func (s *Step) Label() string { return cmp.Or(s.Name, s.ID, string(s.Type)) }
