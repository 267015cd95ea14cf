package cli

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"example.com/lifecycle/pkg/cmdline"
	"example.com/lifecycle/segment-brief/internal/synth"
)

const maxStudents = 10_000_000

func generateCommand() *cli.Command {
	return &cli.Command{
		Name:        "generate",
		Usage:       "write the synthetic base: students, events and their segment-brief.yaml",
		Description: "Example:\n  segment-brief generate --seed 7 --out base && segment-brief scan --data base",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "out", Usage: "`DIR` to write into"},
			&cli.IntFlag{Name: "students", Value: synth.Default.Students, Usage: "how many"},
			&cli.Uint64Flag{Name: "seed", Value: synth.Default.Seed, Usage: "the same seed gives the same rows"},
			&cli.BoolFlag{Name: "parquet", Usage: "write Parquet instead of CSV", DisableDefaultText: true},
			cmdline.LangFlag(),
		},
		Action: func(c *cli.Context) error {
			opts, lang := synth.Options{Students: c.Int("students"), Seed: c.Uint64("seed"), Parquet: c.Bool("parquet")}, cmdline.Lang(c)
			switch {
			case c.String("out") == "":
				return cmdline.Usage(c, "generate needs --out DIR")
			case opts.Students < 1 || opts.Students > maxStudents:
				return cmdline.Usage(c, "--students must be from 1 to %d", maxStudents)
			}
			progress := cmdline.StartProgress(c.App.ErrWriter, lang.T("gerando", "generating"), 0)
			err := synth.Write(c.Context, c.String("out"), opts)
			if progress.Stop(); err == nil {
				fmt.Fprintln(c.App.Writer, lang.T("%d alunos sintéticos e seus eventos em %s", "%d synthetic students and their events in %s", opts.Students, c.String("out")))
			}
			return err
		},
	}
}
