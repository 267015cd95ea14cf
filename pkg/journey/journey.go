// Package journey is the schema of a customer journey, with its YAML reader and writer.
package journey

import (
	"time"

	"example.com/lifecycle/pkg/finding"
	"example.com/lifecycle/pkg/i18n"
)

// Version is the format's version. A file with no `format_version` key has this one.
const Version = 1

// Day is the format's day: always 24 hours.
const Day = 24 * time.Hour

// Input past these limits is refused or reported.
const (
	MaxSteps = 5000           // in a journey
	MaxFlows = 10_000         // in an export
	MaxWait  = 10 * 365 * Day // in a delay, a cooldown or a timeout
)

// File is what one file holds, be it YAML or a platform's export.
type File struct {
	Journeys []*Journey
	Notes    []Note   // what was not understood or could not be checked
	Ignores  []Ignore // `# lifecycle-lint: ignore` comments
}

// Note is a remark for the end of a report. It is not a defect.
type Note struct {
	Pos  finding.Position
	Text i18n.Message
}

// Ignore is a comment that silences a rule's findings on one line or, when
// there is none on that line, in the step or journey around it.
type Ignore struct {
	Pos      finding.Position
	RuleID   string
	Line     int // that the comment ends or stands above
	From, To int // the lines of the step or journey
}

// Journey is who enters, what happens to them, and when they leave.
type Journey struct {
	ID            string
	Name          string
	Description   string
	Status        Status // in an export, Active only when it is marked live
	Owner         string
	ImportedFrom  Platform // empty for a journey that was written as YAML
	Audience      Audience
	Entry         Entry
	Holdout       float64 // share kept out as a control group, from 0 to 1
	SuccessMetric string
	Steps         []Step
	Exits         []Exit

	Pos        finding.Position
	HoldoutPos finding.Position
	MetricPos  finding.Position
	Problems   []Problem // what the reader noticed and read past
}

// Status is a journey's stage. Any other text counts as Active, so that a typo
// cannot switch the rules off.
type Status string

// The statuses.
const (
	Active   Status = "active"
	Draft    Status = "draft"
	Paused   Status = "paused"
	Archived Status = "archived"
)

// Live reports whether the journey is running.
func (j *Journey) Live() bool {
	return j.Status != Draft && j.Status != Paused && j.Status != Archived
}

// Platform is a product whose exports become journeys.
type Platform string

// The platforms.
const (
	Klaviyo Platform = "klaviyo"
	N8n     Platform = "n8n"
)

// Imported reports whether the journey came from an export. It is then audited
// as though it were live, and not asked for what an export cannot state.
func (j *Journey) Imported() bool { return j.ImportedFrom != "" }

// Entry says when a person enters, and whether they may enter again.
type Entry struct {
	Trigger  string // "event", "schedule", "segment"...
	Event    string
	Reentry  bool
	Cooldown time.Duration // the least time between two entries

	Pos        finding.Position
	ReentryPos finding.Position
}

// Exit is a condition that takes a person out, wherever they are.
type Exit struct {
	When  string // OnEvent, OnTimeout, or the team's own word
	Event string
	After time.Duration // of a timeout
	Note  string

	Pos finding.Position
}

// The exits that the linter reasons about.
const (
	OnEvent   = "event"
	OnTimeout = "timeout"
)

// Timeout returns the earliest timeout exit, or 0 when there is none.
func (j *Journey) Timeout() time.Duration {
	var earliest time.Duration
	for _, exit := range j.Exits {
		if exit.When == OnTimeout && exit.After > 0 && (earliest == 0 || exit.After < earliest) {
			earliest = exit.After
		}
	}
	return earliest
}

// Problem is a fault that did not stop the reader. The linter reports it.
type Problem struct {
	Kind   ProblemKind
	Key    string
	StepID string
	Pos    finding.Position
	Detail i18n.Message
	Fix    i18n.Message
}

// ProblemKind tells a key that is not known from a value that cannot be used.
type ProblemKind uint8

// The kinds of problem.
const (
	UnknownKey ProblemKind = iota
	BadValue
)
