package cli

import (
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"example.com/lifecycle/lentes/internal/check"
	"example.com/lifecycle/lentes/internal/fixture"
	"example.com/lifecycle/lentes/internal/lens"
	"example.com/lifecycle/lentes/internal/scoreboard"
	"example.com/lifecycle/pkg/cmdline"
)

func lensCommands() []*cli.Command {
	return []*cli.Command{
		paced(scoreCommand()), paced(recordCommand()), paced(diffCommand()), paced(driftCommand()), runLensCommand(),
		calibrateCommand(), listLensesCommand(), newLensCommand(), lensSchemaCommand(),
	}
}

// paced is for the commands that hold every fixture of a lens in memory.
func paced(command *cli.Command) *cli.Command {
	command.Before = func(*cli.Context) error {
		cmdline.PaceCollector(64 << 20)
		return nil
	}
	return command
}

func lensReportFlags(formats ...string) []cli.Flag {
	return []cli.Flag{cmdline.FormatFlag(formats...), cmdline.LangFlag(), cmdline.NoColorFlag()}
}

func lensSelectionFlags(versions string) []cli.Flag {
	return []cli.Flag{
		lensNameFlag("version", "only the version with this `ID`", versions),
		lensNameFlag("model", "use this `MODEL` in place of the lens's", "provenance.modelo"),
		lensJudgeFlag(),
	}
}

func lensJudgeFlag() cli.Flag {
	return lensNameFlag("judge-model", "the judge's `MODEL`", "provenance.juiz, else the model under test")
}

// lensNameFlag refuses a blank, or --model "$UNSET" would score the old model green.
func lensNameFlag(name, usage, byDefault string) cli.Flag {
	return &cli.StringFlag{Name: name, Usage: usage, DefaultText: byDefault, Action: func(c *cli.Context, value string) error {
		if strings.TrimSpace(value) == "" {
			return cmdline.Usage(c, "--%s is blank", name)
		}
		return nil
	}}
}

func lensRepeatFlag(usage string) cli.Flag {
	return &cli.IntFlag{Name: "repeat", Usage: usage, DefaultText: "as many as are recorded", Action: func(c *cli.Context, k int) error {
		if k < 1 || k > fixture.MaxRepeats {
			return cmdline.Usage(c, "--repeat must be from 1 to %d", fixture.MaxRepeats)
		}
		return nil
	}}
}

func lensFailOnFlag() cli.Flag {
	return cmdline.ChoiceFlag("fail-on", "with juiz, the judge's results gate too", string(lens.Code), string(lens.Judge))
}

// scoreOptions reads whichever of the flags above a command has.
func scoreOptions(c *cli.Context) scoreboard.Options {
	return scoreboard.Options{
		Selection:   fixture.Selection{Version: c.String("version"), Model: c.String("model"), Judge: c.String("judge-model")},
		Repeats:     c.Int("repeat"),
		FailOnJudge: cmdline.Choice(c, "fail-on") == string(lens.Judge),
		Lang:        cmdline.Lang(c),
		Now:         time.Now(),
	}
}

// exitFor turns a status that has been printed into the command's exit code.
func exitFor(status check.Status) error {
	switch status {
	case check.Pass:
		return nil
	case check.Fail:
		return cmdline.ErrVerdict
	}
	return cmdline.ErrReported
}
