package cli

import (
	"bufio"
	"cmp"
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"example.com/lifecycle/lentes/internal/lens"
	"example.com/lifecycle/lentes/internal/scoreboard"
	"example.com/lifecycle/lentes/internal/scoreboard/render"
	"example.com/lifecycle/pkg/cmdline"
)

func scoreCommand() *cli.Command {
	return &cli.Command{
		Name: "score", Usage: "check recorded answers against each lens, with no key and no network", ArgsUsage: "[PATH...]",
		Description: `A PATH is a lens file, a folder or a lens's id; the default is the working folder.
Exits 0 when the current version passes every codigo check and each deve_falhar
check still fails, 1 when not, and 2 when a fixture is missing or stale.

Examples:
  lentes score
  lentes score nomear-segmento --lang en
  lentes score prompts/ --format html > scoreboard.html`,
		Flags: slices.Concat(lensSelectionFlags("all"), []cli.Flag{lensFailOnFlag()},
			lensReportFlags("text", "json", "md", "junit", "html")),
		Action: scoreLenses,
	}
}

func scoreLenses(c *cli.Context) error {
	lenses, err := lens.Find(c.Args().Slice()...)
	if err != nil {
		return err
	}
	board, err := scoreboard.Score(c.Context, lenses, scoreOptions(c))
	if err != nil {
		return err
	}
	out := bufio.NewWriter(c.App.Writer)
	switch cmdline.Format(c) {
	case "json":
		err = render.JSON(out, board)
	case "md":
		err = render.Markdown(out, board)
	case "junit":
		err = render.JUnit(out, board)
	case "html":
		err = render.HTML(out, board)
	default:
		err = render.Text(out, board, cmdline.Styles(c))
	}
	if err := cmp.Or(err, out.Flush()); err != nil {
		return err
	}
	// The report may have gone to a file, and the log still has to say what to do.
	for _, l := range board.Lenses {
		if l.Remedy != "" && cmdline.Format(c) != "text" {
			fmt.Fprintf(c.App.ErrWriter, "lentes: %s has fixtures that are missing or stale; run: %s\n", l.ID, l.Remedy)
		}
	}
	return exitFor(board.Status)
}
