package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"example.com/lifecycle/lifecycle-lint/lint"
	"example.com/lifecycle/pkg/cmdline"
	"example.com/lifecycle/segment-brief/internal/agent"
	"example.com/lifecycle/segment-brief/internal/ask"
	"example.com/lifecycle/segment-brief/internal/eval"
	"example.com/lifecycle/segment-brief/internal/router"
)

func askCommand() *cli.Command {
	return &cli.Command{
		Name:      "ask",
		Usage:     "answer a question; a proposal ends in a brief and an approved journey",
		ArgsUsage: `"QUESTION"`,
		Description: `Exits 1 when a proposal ends with no approved journey.

Examples:
  segment-brief ask "Que segmento trabalhar para reter melhor?"
  segment-brief ask "Compare o churn por contrato" --data clientes.csv --outcome Churn
  segment-brief ask "Propose a journey" --data exports/ --portfolio journeys/ --model gpt-4.1 --lang en`,
		Flags: slices.Concat(dataFlags(), providerFlags(), []cli.Flag{
			&cli.StringFlag{Name: "portfolio", Usage: "`DIR` of live journeys, with which the proposal must not overload anyone"},
			&cli.StringFlag{Name: "out", Value: "runs", Usage: "`DIR` for the journey, the brief and the record"},
			&cli.BoolFlag{Name: "no-scan", Usage: "leave the provider to find a cohort by itself", DisableDefaultText: true},
			cmdline.FormatFlag("text", "json"), cmdline.LangFlag(), cmdline.NoColorFlag(),
		}),
		Action: runAsk,
	}
}

func questionOf(c *cli.Context) (string, error) {
	question := strings.TrimSpace(strings.Join(c.Args().Slice(), " "))
	if question == "" {
		return "", cmdline.Usage(c, "%s needs a question", c.Command.Name)
	}
	return question, nil
}

func runAsk(c *cli.Context) error {
	run, err := newRun(c)
	if err != nil {
		return err
	}
	// A folder that cannot be written should fail before a model is paid.
	if err := os.MkdirAll(c.String("out"), 0o777); err != nil {
		return fmt.Errorf("--out: %w", err)
	}
	trace := newTrace(c, run)
	failure := answer(c, run, trace)
	if trace.pause(); run.Data != nil {
		defer printNotes(c, run.Data)
	}
	recordPath, err := run.Record.Save(c.String("out"), failure)
	if err = errors.Join(failure, err); err != nil {
		return err
	}
	if cmdline.Format(c) == "json" {
		err = cmdline.WriteJSON(c.App.Writer, run.Record)
	}
	trace.ending(recordPath)
	if err == nil && run.Record.Intent == router.Propose && run.Approved == nil {
		return cmdline.ErrVerdict
	}
	return err
}

// newRun checks everything that can be checked before the data is read.
func newRun(c *cli.Context) (*ask.Run, error) {
	question, err := questionOf(c)
	if err != nil {
		return nil, err
	}
	provider, model, err := chooseProvider(c, "offline")
	if err == nil && provider == nil {
		provider, err = scriptFor(c, question)
	}
	if err != nil {
		return nil, err
	}
	run := &ask.Run{Record: ask.NewRecord(question, provider.Name()), Provider: provider, Lang: cmdline.Lang(c), NoScan: c.Bool("no-scan")}
	run.Record.Model, run.Record.Synthetic = model, usesSynthetic(c)
	if run.Config, err = lint.FindConfig("."); err != nil {
		return nil, err
	}
	if c.IsSet("portfolio") {
		run.Portfolio, err = loadJourneys(c, c.String("portfolio"), run.Config.Exclude...)
	}
	return run, err
}

func answer(c *cli.Context, run *ask.Run, trace *trace) error {
	data, err := openData(c)
	if err != nil {
		return err
	}
	defer data.Close()
	run.Data = data
	trace.opening()
	if err = run.Answer(c.Context); err == nil {
		trace.wait(run.Lang.T("escrevendo o briefing", "writing the brief"), 0)
		err = run.Publish(c.Context, c.String("out"))
	}
	return err
}

// scriptFor finds the evaluation's script for a question of this intent.
func scriptFor(c *cli.Context, question string) (agent.Provider, error) {
	if !usesSynthetic(c) {
		return nil, cmdline.Usage(c, "the scripted provider replays calls written for the synthetic base; drop --data")
	}
	cases, err := eval.Load()
	if err != nil {
		return nil, err
	}
	intent := router.Of(question).Intent
	i := slices.IndexFunc(cases.Sessions, func(s eval.Session) bool { return router.Of(s.Question).Intent == intent })
	return agent.Scripted(cases.Sessions[i].Script), nil
}

func routeCommand() *cli.Command {
	return &cli.Command{
		Name:        "route",
		Usage:       "show a question's intent and the tools released for it",
		ArgsUsage:   `"QUESTION"`,
		Description: "Example:\n  segment-brief route \"Compare o churn por canal\"",
		Flags:       []cli.Flag{cmdline.FormatFlag("text", "json"), cmdline.LangFlag()},
		Action: func(c *cli.Context) error {
			question, err := questionOf(c)
			if err != nil {
				return err
			}
			if cmdline.Format(c) == "json" {
				return cmdline.WriteJSON(c.App.Writer, router.Of(question))
			}
			_, err = fmt.Fprintln(c.App.Writer, routeLine(cmdline.Lang(c), router.Of(question)))
			return err
		},
	}
}
