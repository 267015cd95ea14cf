// Package check holds the deterministic assertions on a model's output, the
// family "codigo". Each is a Kind that carries its own documentation and examples.
package check

import (
	"slices"
	"strings"
	"time"

	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/llm"
	"example.com/lifecycle/pkg/yamldoc"
)

// Kinds lists every check, in the order of the manual.
var Kinds = []Kind{
	snakeCase, onlyCitesInput, noAntithesis, literalQuotes,
	containsAll, containsAny, containsNone, startsWith, endsWith, equals, oneOf, matches, doesNotMatch,
	itemCount, wordCount, characterCount, numberInRange, validJSON,
	latencyLimit, costLimit,
}

// Kind is one type of check.
type Kind struct {
	Name    string
	Doc     string
	Options []Option
	Example Example
	// build reads the options and returns the test that they describe.
	build func(options *yamldoc.Node) (test, error)
}

type test func(Subject) Result

// Option is a key that a check takes.
type Option struct {
	Name string
	Type string // in JSON Schema's terms
	Doc  string
}

// Example shows a check at work. A test runs it, and the manual prints it.
type Example struct {
	Options    string // as they go between the braces of a check
	Pass, Fail Subject
}

// Subject is what a check looks at.
type Subject struct {
	Output  string
	Input   string        // the case's values that the model was shown
	Prompt  string        // the text around those values
	Latency time.Duration // 0 when it was not measured
	Usage   llm.Usage

	untrimmed string // Output with the indentation of its first line
}

// Status is the outcome of a check.
type Status string

// An Error means that nothing was learned, so it is neither of the others.
const (
	Pass  Status = "pass"
	Fail  Status = "fail"
	Error Status = "error"
)

// Result is an outcome and its reason. A failure quotes the offending text.
type Result struct {
	Status Status
	Detail i18n.Message
}

var passed = Result{Status: Pass}

func failed(pt, en string, args ...any) Result { return Result{Fail, i18n.M(pt, en, args...)} }

// Check is a Kind with its options read.
type Check struct {
	field string
	test  test
}

// Lookup finds a kind by name.
func Lookup(name string) (Kind, bool) {
	i := slices.IndexFunc(Kinds, func(k Kind) bool { return k.Name == name })
	if i < 0 {
		return Kind{}, false
	}
	return Kinds[i], true
}

// New makes a check from a mapping that holds only the kind's options. With a
// field, the check looks at that part of the output alone.
func (k Kind) New(field string, options *yamldoc.Node) (*Check, error) {
	test, err := k.build(options)
	if err != nil {
		return nil, err
	}
	return &Check{field: field, test: test}, nil
}

// Run applies the check. Blank text fails every check, or saying nothing would
// pass all those that forbid something.
func (c *Check) Run(subject Subject) Result {
	subject.Output = strings.ReplaceAll(subject.Output, "\r\n", "\n")
	values := []string{subject.Output}
	if c.field != "" {
		if values = Field(subject.Output, c.field); len(values) == 0 {
			return failed("não há campo %q em %q", "there is no field %q in %q", c.field, Excerpt(subject.Output))
		}
	}
	for _, value := range values {
		subject.Output, subject.untrimmed = strings.TrimSpace(value), value
		if subject.Output == "" {
			return failed("o texto está vazio", "the text is blank")
		}
		if result := c.test(subject); result.Status != Pass {
			return result
		}
	}
	return passed
}

// Excerpt shortens text that is quoted in a message.
func Excerpt(text string) string {
	const longest = 90
	count := 0
	for at := range text {
		if count++; count > longest {
			return text[:at] + "…"
		}
	}
	return text
}

func withoutOptions(t test) func(*yamldoc.Node) (test, error) {
	return func(*yamldoc.Node) (test, error) { return t, nil }
}
