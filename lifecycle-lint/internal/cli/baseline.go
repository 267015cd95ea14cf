package cli

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/urfave/cli/v2"

	"example.com/lifecycle/lifecycle-lint/internal/baseline"
	"example.com/lifecycle/lifecycle-lint/internal/report"
)

// applyBaseline takes the accepted findings out of the audit. Only --update-baseline
// writes the file: a gate that made its own on a mistyped path would pass everything.
func applyBaseline(c *cli.Context, a *report.Audit, allRead bool) error {
	path, update := c.Path("baseline"), c.Bool("update-baseline")
	accepted, err := baseline.Read(path)
	missing := errors.Is(err, fs.ErrNotExist)
	switch {
	case err != nil && !missing:
		return err // and a file that is no baseline is never written over
	case missing && !update:
		return fmt.Errorf("the baseline %s does not exist; to accept today's findings into it, run this once more with --update-baseline", path)
	case update && !allRead:
		fmt.Fprintf(c.App.ErrWriter, "%s: %s was not written, because some files could not be read\n", c.App.Name, path)
		return nil
	case update:
		accepted = baseline.Of(a.Findings)
		if err := accepted.Write(path); err != nil {
			return err
		}
		fmt.Fprintln(c.App.ErrWriter, a.Lang.T(
			"Linha de base gravada em %s, com os achados de hoje (%d). Inclua-a no repositório.",
			"Baseline written to %s, with today's findings (%d). Commit it.", path, len(accepted.Findings)))
	}
	fresh := accepted.New(a.Findings)
	a.Accepted, a.Findings = len(a.Findings)-len(fresh), fresh
	return nil
}
