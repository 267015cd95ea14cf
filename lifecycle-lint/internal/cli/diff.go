package cli

import (
	"fmt"
	"io"
	"os"

	"github.com/urfave/cli/v2"

	"example.com/lifecycle/lifecycle-lint/internal/diff"
	"example.com/lifecycle/lifecycle-lint/internal/gitrev"
	"example.com/lifecycle/lifecycle-lint/internal/parallel"
	"example.com/lifecycle/lifecycle-lint/internal/report"
	"example.com/lifecycle/lifecycle-lint/lint"
	"example.com/lifecycle/pkg/cmdline"
)

func diffCommand() *cli.Command {
	return &cli.Command{
		Name:      "diff",
		Usage:     "say what changes for a customer between two versions",
		ArgsUsage: "OLD NEW [PATH...]",
		Description: `OLD and NEW are each a file, a folder, a git revision or REVISION:PATH.
A revision is read under the PATHs, or else under the other side's path, or else under this folder.

Examples:
  lifecycle-lint diff before.yaml after.yaml
  lifecycle-lint diff HEAD journeys/
  lifecycle-lint diff origin/main HEAD journeys/ --format md`,
		Flags:  []cli.Flag{cmdline.FormatFlag("text", "json", "md"), configFlag(), includeDraftsFlag(), cmdline.LangFlag(), cmdline.NoColorFlag()},
		Action: compare,
	}
}

func compare(c *cli.Context) error {
	if c.NArg() < 2 {
		return cmdline.Usage(c, "name the old version and the new one")
	}
	config, err := readConfig(c)
	if err != nil {
		return err
	}
	versions, paths := c.Args().Slice()[:2], c.Args().Slice()[2:]
	onDisk, alone := map[string]bool{}, true
	for _, version := range versions {
		if info, err := os.Stat(version); err == nil {
			if c.NArg() > 2 {
				return cmdline.Usage(c, "%s is a path, and further paths are only for two revisions", version)
			}
			onDisk[version], paths, alone = true, []string{version}, alone && !info.IsDir()
		}
	}
	if len(paths) == 0 {
		paths = []string{"."}
	}
	var errs [2]error
	sides := parallel.Map(2, func(i int) (side *lint.Input) {
		if onDisk[versions[i]] {
			side, errs[i] = lint.Load(c.Context, versions[i:i+1], config.Exclude...)
		} else {
			side, errs[i] = loadRevision(c, versions[i], paths, config)
		}
		return side
	})
	for i, side := range sides {
		if errs[i] != nil {
			return errs[i]
		}
		if reportGaps(c, side) != nil { // its journeys would show as added or removed
			return fmt.Errorf("%s has files that cannot be read", versions[i])
		}
	}
	if len(sides[0].Journeys)+len(sides[1].Journeys) == 0 {
		return fmt.Errorf("neither %s nor %s holds a journey", versions[0], versions[1])
	}
	d := &report.Diff{Result: diff.Compare(sides[0], sides[1], alone && len(onDisk) > 0, config), Lang: cmdline.Lang(c), Style: cmdline.Styles(c)}
	return map[string]func(io.Writer) error{"text": d.Text, "json": d.JSON, "md": d.Markdown}[cmdline.Format(c)](c.App.Writer)
}

func loadRevision(c *cli.Context, revision string, paths []string, config lint.Config) (*lint.Input, error) {
	sources, err := gitrev.Sources(c.Context, revision, paths, config.Exclude)
	if err != nil {
		return nil, err
	}
	return lint.Read(c.Context, sources)
}
