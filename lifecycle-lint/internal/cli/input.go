package cli

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"example.com/lifecycle/lifecycle-lint/lint"
	"example.com/lifecycle/pkg/cmdline"
	"example.com/lifecycle/pkg/journey"
)

func configFlag() cli.Flag {
	return &cli.PathFlag{Name: "config", Usage: "read the settings from `FILE`, and not from the nearest .lifecycle-lint.yaml"}
}

func includeDraftsFlag() cli.Flag {
	return &cli.BoolFlag{Name: "include-drafts", Usage: "treat every journey as active", DisableDefaultText: true}
}

func readConfig(c *cli.Context) (config lint.Config, err error) {
	if c.IsSet("config") {
		config, err = lint.ReadConfig(c.Path("config"))
	} else {
		config, err = lint.FindConfig(".")
	}
	config.IncludeDrafts = c.Bool("include-drafts")
	return config, err
}

// manyFiles is where page faults start to cost more than asking for larger pages.
const manyFiles = 200

// load reads the settings, and the paths that the command was given.
func load(c *cli.Context) (*lint.Input, lint.Config, error) {
	if !c.Args().Present() {
		return nil, lint.Config{}, cmdline.Usage(c, "name a file or a folder")
	}
	config, err := readConfig(c)
	if err != nil {
		return nil, config, err
	}
	files, err := lint.Find(c.Args().Slice(), config.Exclude...)
	if err != nil {
		return nil, config, err
	}
	if len(files.Sources) >= manyFiles {
		cmdline.AskForHugePages(208 << 20)
	}
	in, err := files.Read(c.Context)
	return in, config, err
}

func printNotes(c *cli.Context, notes ...journey.Note) {
	for _, note := range notes {
		fmt.Fprintln(c.App.ErrWriter, cmdline.Printable(note.Pos.String()+": "+note.Text.In(cmdline.Lang(c))))
	}
}

// reportGaps is for commands that print no findings. It says on standard error what
// was not understood or could not be read, and for the latter returns the error for exit 2.
func reportGaps(c *cli.Context, in *lint.Input) error {
	printNotes(c, in.Notes...)
	for _, f := range in.Unreadable {
		printNotes(c, journey.Note{Pos: f.Pos, Text: f.Detail})
	}
	// A value that was passed over makes the picture differ from what its author meant.
	for _, j := range in.Journeys {
		for _, problem := range j.Problems {
			printNotes(c, journey.Note{Pos: problem.Pos, Text: problem.Detail})
		}
	}
	if len(in.Unreadable) > 0 {
		return cmdline.ErrReported
	}
	return nil
}
