package cmdline

import (
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/suggest"
)

// choiceFlag remembers its choices for shell completion.
type choiceFlag struct {
	*cli.StringFlag
	choices []string
}

// ChoiceFlag is a flag that takes one of choices, the first by default. Read it with Choice.
func ChoiceFlag(name, usage string, choices ...string) cli.Flag {
	return choiceFlag{choices: choices, StringFlag: &cli.StringFlag{
		Name:  name,
		Value: choices[0],
		Usage: usage + ": `" + strings.Join(choices, "|") + "`",
		Action: func(c *cli.Context, typed string) error {
			if slices.Contains(choices, Choice(c, name)) {
				return nil
			}
			return fmt.Errorf("unknown --%s %q%s", name, typed, suggest.Hint(typed, choices))
		},
	}}
}

// Choice returns the value of a ChoiceFlag, however it was capitalised.
func Choice(c *cli.Context, name string) string { return strings.ToLower(c.String(name)) }

// FormatFlag is --format, with the first of formats as its default.
func FormatFlag(formats ...string) cli.Flag {
	return ChoiceFlag("format", "output format", formats...)
}

// Format returns the value of FormatFlag.
func Format(c *cli.Context) string { return Choice(c, "format") }

// LangFlag is --lang, which LIFECYCLE_LANG also sets.
func LangFlag() cli.Flag {
	return choiceFlag{choices: []string{"pt", "en"}, StringFlag: &cli.StringFlag{
		Name:    "lang",
		Value:   i18n.PT.String(),
		Usage:   "language of the report: `pt|en`",
		EnvVars: []string{"LIFECYCLE_LANG"},
		Action: func(_ *cli.Context, typed string) error {
			_, err := i18n.Parse(typed)
			return err
		},
	}}
}

// Lang returns the value of LangFlag.
func Lang(c *cli.Context) i18n.Lang {
	lang, _ := i18n.Parse(c.String("lang")) // the flag has refused a bad one
	return lang
}

// NoColorFlag is --no-color, which Styles obeys.
func NoColorFlag() cli.Flag {
	return &cli.BoolFlag{Name: "no-color", Usage: "print no colour, as NO_COLOR does", DisableDefaultText: true}
}
