package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"example.com/lifecycle/lentes/internal/braintrust"
	"example.com/lifecycle/lentes/internal/runs"
	"example.com/lifecycle/pkg/cmdline"
	"example.com/lifecycle/pkg/i18n"
)

func syncCommand() *cli.Command {
	return &cli.Command{
		Name: "sync", Usage: "send Braintrust the runs and labels that it lacks", ArgsUsage: "[RUN...]",
		Description: `Needs BRAINTRUST_API_KEY. With no RUN it takes every finished run, except
imported ones. It is safe to run again, after an outage or on a schedule.

   lentes runs sync
   lentes runs sync r7 --project support-agent`,
		Flags:  runFlags(&cli.StringFlag{Name: "project", Value: "lentes", EnvVars: []string{"BRAINTRUST_PROJECT"}, Usage: "the Braintrust project's `NAME`"}),
		Action: withBook(syncRuns),
	}
}

func syncRuns(c *cli.Context, book runs.Book) error {
	client, err := braintrust.New(braintrust.Config{
		Key: os.Getenv("BRAINTRUST_API_KEY"), BaseURL: os.Getenv("BRAINTRUST_API_URL"), Project: c.String("project"),
	})
	if err != nil {
		return err
	}
	report, err := client.Sync(c.Context, book, c.Args().Slice()...)
	if err != nil && !errors.Is(err, runs.ErrNotFound) {
		err = fmt.Errorf("%w; nothing is lost, and the next sync carries on", err)
	}
	if err != nil && len(report.Sent) == 0 {
		return err
	}
	lang := cmdline.Lang(c)
	var lines []string
	for _, s := range report.Sent {
		lines = append(lines, lang.T("%s: %s e %s no experimento %q", "%s: %s and %s in the experiment %q", s.Run,
			i18n.Count(s.Conversations, "conversa", "conversas", "conversation", "conversations"),
			i18n.Count(s.Labels, "rótulo", "rótulos", "label", "labels"), s.Experiment))
	}
	for _, id := range report.Unfinished {
		lines = append(lines, lang.T("%s: ainda não terminou, e fica para depois", "%s: not finished, so left for later", id))
	}
	if len(lines) == 0 {
		lines = append(lines, lang.T("Nada a enviar ao projeto %q.", "Nothing to send to the project %q.", report.Project))
	}
	return errors.Join(err, printEither(c, report, strings.Join(lines, "\n")))
}
