package cli

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"example.com/lifecycle/lentes/internal/fixture"
	"example.com/lifecycle/lentes/internal/lens"
	"example.com/lifecycle/lentes/internal/record"
	"example.com/lifecycle/lentes/internal/scoreboard"
	"example.com/lifecycle/lentes/internal/scoreboard/render"
	"example.com/lifecycle/lentes/internal/sheet"
	"example.com/lifecycle/pkg/cmdline"
	"example.com/lifecycle/pkg/textfile"
)

const maxLensInput = 8 << 20

func runLensCommand() *cli.Command {
	return &cli.Command{
		Name: "run", Usage: "use a lens on real input, and check the answer", ArgsUsage: "LENS",
		Description: `LENS is a file or an id; 'lentes list' shows the built-in ones. The model is reached
at OPENAI_BASE_URL with OPENAI_API_KEY. Nothing is stored. Exits 1 if a codigo check fails.

Examples:
  lentes run nomear-segmento --model MODEL --input "ultimo_pedido > 120 dias"
  lentes run leitura-cancelamento --model MODEL < respostas.txt`,
		Flags: slices.Concat([]cli.Flag{
			&cli.StringFlag{Name: "input", Usage: "the `TEXT` for the prompt's variable", DefaultText: "standard input"},
			&cli.StringSliceFlag{Name: "var", Usage: "set another variable, as `NAME=VALUE`", KeepSpace: true},
			&cli.BoolFlag{Name: "no-judge", Usage: "leave out the checks of family juiz", DisableDefaultText: true},
		}, lensSelectionFlags("the current one"), []cli.Flag{lensFailOnFlag()}, lensReportFlags("text", "json")),
		Action: runLens,
	}
}

func runLens(c *cli.Context) error {
	if c.NArg() != 1 {
		return cmdline.Usage(c, "run takes one lens, and its input from --input or standard input")
	}
	l, err := lens.One(c.Args().First())
	if err != nil {
		return err
	}
	options := scoreOptions(c)
	version, err := l.Version(cmp.Or(options.Version, l.Current().ID))
	if err != nil {
		return err
	}
	model := options.ModelOf(l, version)
	if model == lens.SampleModel {
		if model = os.Getenv("LIFECYCLE_MODEL"); model == "" {
			return fmt.Errorf("%s names no real model; pass --model or set LIFECYCLE_MODEL", l.ID)
		}
	}
	values, err := lensInput(c, version)
	if err != nil {
		return err
	}
	single, notChecked := l.WithInput(values, !c.Bool("no-judge"))
	sets := []*fixture.Set{fixture.Scratch(single, version, model, options.Judge)}
	done, failure := runJobs(c, sets, record.Plan(sets, 1, false))
	if done.Answers == 0 {
		return failure
	}

	use, err := scoreboard.ScoreUse(c.Context, sets[0], notChecked, options)
	if err != nil {
		return err
	}
	if cmdline.Format(c) == "json" {
		err = cmdline.WriteJSON(c.App.Writer, use)
	} else {
		err = render.Answer(c.App.Writer, use, options.Lang, cmdline.Styles(c))
	}
	return cmp.Or(err, failure, exitFor(use.Status))
}

// lensInput gives --input, or standard input, to the variable that --var leaves.
func lensInput(c *cli.Context, version *lens.Version) (map[string]string, error) {
	values := map[string]string{}
	for _, pair := range c.StringSlice("var") {
		name, value, ok := strings.Cut(pair, "=")
		if !ok {
			return nil, cmdline.Usage(c, "--var takes NAME=VALUE, not %q", pair)
		}
		values[sheet.Name(name)] = value
	}
	unset := slices.DeleteFunc(version.Variables(), func(name string) bool { _, ok := values[name]; return ok })
	switch {
	case len(unset) > 1:
		return nil, cmdline.Usage(c, "the prompt needs %s; --input fills one, and --var NAME=VALUE the others", strings.Join(unset, ", "))
	case len(unset) == 0 && c.IsSet("input"):
		return nil, cmdline.Usage(c, "the prompt has no variable left for --input")
	case len(unset) == 0:
		return values, nil
	}
	input := c.String("input")
	if !c.IsSet("input") && !cmdline.IsTerminal(c.App.Reader) {
		text, err := textfile.ReadFrom("standard input", c.App.Reader, maxLensInput)
		if err != nil {
			return nil, err
		}
		input = strings.TrimRight(strings.ReplaceAll(string(text), "\r\n", "\n"), "\n")
	}
	if strings.TrimSpace(input) == "" {
		return nil, cmdline.Usage(c, "there is no text for {{%s}}; pass --input or pipe it in", unset[0])
	}
	values[unset[0]] = input
	return values, nil
}
