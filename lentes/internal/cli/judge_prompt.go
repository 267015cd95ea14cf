package cli

import (
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"example.com/lifecycle/lentes/internal/runs"
	"example.com/lifecycle/pkg/cmdline"
	"example.com/lifecycle/pkg/textfile"
)

func listJudgePrompts(c *cli.Context, book runs.Book) error {
	prompts, err := book.JudgePrompts(c.Context)
	if err != nil {
		return err
	}
	return printRun(c, struct {
		Versions []runs.JudgePrompt `json:"versions"`
	}{prompts}, func(v runView) {
		for _, p := range prompts {
			v.line("v%d  %s", p.Version, oneLine(p.Note, 80))
		}
	})
}

func showJudgePrompt(c *cli.Context, book runs.Book) (err error) {
	version := 0
	if c.Args().Present() {
		if version, err = strconv.Atoi(strings.TrimPrefix(c.Args().First(), "v")); err != nil || c.NArg() > 1 {
			return cmdline.Usage(c, "name one version, such as 2")
		}
	}
	prompt, err := book.JudgePrompt(c.Context, version)
	if err != nil {
		return err
	}
	return printRun(c, prompt, func(v runView) { v.line("%s", cmdline.Printable(prompt.Text)) })
}

func saveJudgePrompt(c *cli.Context, book runs.Book) error {
	const longestPrompt = 1 << 20
	if c.NArg() != 1 {
		return cmdline.Usage(c, "name one file")
	}
	text, err := textfile.Read(c.Args().First(), longestPrompt)
	if err != nil {
		return err
	}
	prompt, err := book.SaveJudgePrompt(c.Context, string(text), c.String("note"))
	if err != nil {
		return err
	}
	return printRun(c, prompt, func(v runView) {
		v.say("O prompt do juiz está na versão %d.", "The judge's prompt is at version %d.", prompt.Version)
	})
}
