package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/urfave/cli/v2"

	"example.com/lifecycle/lentes/internal/grade"
	"example.com/lifecycle/lentes/internal/runs"
	"example.com/lifecycle/pkg/cmdline"
	"example.com/lifecycle/pkg/textfile"
)

type passes = map[grade.Criterion]bool

func labelConversations(c *cli.Context, book runs.Book) error {
	target, view, answers := c.Args().First(), newRunView(c), bufio.NewScanner(c.App.Reader)
	switch isConversation := strings.Contains(target, "."); {
	case c.NArg() > 1 && !isConversation:
		return cmdline.Usage(c, "labels go on a conversation, such as r7.12")
	case c.NArg() > 1:
		decided, err := parseLabels(c.Args().Tail())
		if err == nil {
			err = book.Label(c.Context, target, decided, c.String("note"))
		}
		if err == nil {
			view.say("%s rotulada.", "%s is labelled.", target)
		}
		return err
	case isConversation:
		blind, err := book.Blind(c.Context, target)
		if err == nil {
			_, err = askLabels(c, book, blind, answers)
		}
		return err
	}
	run, err := book.Run(c.Context, target)
	if err != nil {
		return err
	}
	for after := 0; ; {
		blind, more, err := book.NextToLabel(c.Context, run.ID, after)
		if more {
			if after == 0 {
				view.paragraph("", blind.Instructions)
			}
			after = blind.Place
			more, err = askLabels(c, book, blind, answers)
		}
		if err != nil {
			return err
		}
		if !more {
			view.say("\nA seguir: %s", "\nNext: %s", view.command("calibrate --run "+run.ID))
			return nil
		}
	}
}

// askLabels shows a conversation and stores the answers given; more is false once the person stops.
func askLabels(c *cli.Context, book runs.Book, blind runs.Blind, answers *bufio.Scanner) (more bool, err error) {
	view, decided := newRunView(c), passes{}
	view.line("\n%s", view.style.Bold(blind.ID))
	view.evidence(blind.Goal, blind.Turns)
	view.say("\ns passa, n falha, Enter pula, q sai", "\ny passes, n fails, Enter skips, q quits")
	more = true
	for criteria := grade.Criteria(); more && len(criteria) > 0; {
		fmt.Fprintf(view.out, "  %s? ", criteria[0].In(view.lang))
		answer, err := readLine(c.Context, answers)
		if err != nil && !errors.Is(err, io.EOF) {
			return false, err
		}
		answer = textfile.Fold(strings.TrimSpace(answer))
		if pass, understood := parsePass(answer); understood {
			decided[criteria[0]], criteria = pass, criteria[1:]
		} else if answer == "" {
			criteria = criteria[1:]
		}
		more = err == nil && answer != "q"
		if !cmdline.IsTerminal(c.App.Reader) {
			view.line("%s", cmdline.Printable(answer))
		}
	}
	if len(decided) == 0 {
		return more, nil
	}
	return more, book.Label(c.Context, blind.ID, decided, c.String("note"))
}

// parseLabels reads arguments such as goal=pass, where all stands for every criterion not named.
func parseLabels(args []string) (passes, error) {
	decided := passes{}
	for _, arg := range args {
		name, value, _ := strings.Cut(textfile.Fold(arg), "=")
		pass, understood := parsePass(value)
		if !understood {
			return nil, fmt.Errorf("cannot read the label %q; write CRITERION=pass or CRITERION=fail", arg)
		}
		if name == "all" {
			for _, criterion := range grade.Criteria() {
				if _, named := decided[criterion]; !named {
					decided[criterion] = pass
				}
			}
			continue
		}
		criterion, err := grade.ParseCriterion(name)
		if err != nil {
			return nil, err
		}
		decided[criterion] = pass
	}
	return decided, nil
}

func parsePass(word string) (pass, understood bool) {
	switch word {
	case "pass", "passa", "y", "yes", "s", "sim", "true", "1":
		return true, true
	case "fail", "falha", "n", "no", "nao", "false", "0":
		return false, true
	}
	return false, false
}

// calibrateRun is 'calibrate --run'.
func calibrateRun(c *cli.Context, book runs.Book) error {
	calibration, err := book.Calibrate(c.Context, c.String("run"))
	switch command := newRunView(c).command; {
	case err != nil:
		return err
	case calibration.Labelled == 0:
		return fmt.Errorf("%s has no labels; add some with '%s'", calibration.Run, command("label "+calibration.Run))
	case calibration.Model == "":
		return fmt.Errorf("no judge has seen %s; run '%s'", calibration.Run, command("rejudge "+calibration.Run+" --judge-model MODEL"))
	}
	err = printRun(c, calibration, func(v runView) {
		v.line("%s · %s", v.style.Bold(calibration.Run), v.judgeName(calibration.Model, calibration.Prompt))
		v.calibration(calibration)
	})
	for _, criterion := range calibration.Criteria {
		if err == nil && criterion.N+criterion.Unparsed > 0 {
			if err = kappaGate(c, criterion.Calibration); err != nil {
				err = fmt.Errorf("%s: %w", criterion.Criterion, err)
			}
		}
	}
	return err
}
