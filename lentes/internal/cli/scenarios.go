package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"example.com/lifecycle/lentes/internal/scenario"
	"example.com/lifecycle/lentes/internal/shop"
	"example.com/lifecycle/lentes/internal/store"
	"example.com/lifecycle/pkg/cmdline"
	"example.com/lifecycle/pkg/suggest"
	"example.com/lifecycle/pkg/textfile"
)

// chosenScenarios reads the paths in the arguments, or the built-in set, and applies --scenario.
func chosenScenarios(c *cli.Context) ([]scenario.Scenario, error) {
	load := scenario.Demo
	if c.Args().Present() {
		load = func() ([]scenario.Scenario, error) { return scenario.Load(c.Args().Slice()) }
	}
	all, err := load()
	wanted := c.StringSlice("scenario")
	if err != nil || len(wanted) == 0 {
		return all, err
	}
	var known []string
	for _, s := range all {
		known = append(known, s.ID)
	}
	for _, name := range wanted {
		if !slices.ContainsFunc(all, func(s scenario.Scenario) bool { return s.ID == name || s.Topic == name }) {
			return nil, fmt.Errorf("no scenario has the id or topic %q%s", name, suggest.Hint(name, known))
		}
	}
	return slices.DeleteFunc(all, func(s scenario.Scenario) bool {
		return !slices.Contains(wanted, s.ID) && !slices.Contains(wanted, s.Topic)
	}), nil
}

type scenarioList struct {
	Scenarios []scenario.Scenario `json:"scenarios"`
}

func listScenarios(c *cli.Context) error {
	scenarios, err := chosenScenarios(c)
	if err != nil {
		return err
	}
	return printRun(c, scenarioList{scenarios}, func(v runView) {
		rows := [][]string{strings.Split(v.lang.T("cenário|cliente|objetivo", "scenario|shopper|goal"), "|")}
		for _, s := range scenarios {
			rows = append(rows, []string{oneLine(s.ID, 60), oneLine(s.Shopper, 30), oneLine(s.Goal, 64)})
		}
		v.table("", "lll", rows)
	})
}

func generateScenarios(c *cli.Context, db *store.DB) error {
	out := c.String("out")
	if _, err := os.Stat(out); err == nil {
		return fmt.Errorf("%s exists, and may hold your edits; remove it, or name another file", out)
	}
	if c.Int("limit") < 1 {
		return cmdline.Usage(c, "--limit takes 1 or more")
	}
	scenarios, err := scenariosFromShop(c, db)
	if err != nil {
		return err
	}
	text, err := scenario.Marshal(scenarios)
	if err == nil && out != "" {
		err = textfile.Write(out, text)
	}
	switch {
	case err != nil:
	case cmdline.Format(c) == "json":
		err = cmdline.WriteJSON(c.App.Writer, scenarioList{scenarios})
	case out == "":
		_, err = c.App.Writer.Write(text)
	default:
		_, err = fmt.Fprintln(c.App.Writer, cmdline.Lang(c).T("%s em %s", "%s in %s", countScenarios(len(scenarios)), out))
	}
	return err
}

func scenariosFromShop(c *cli.Context, db *store.DB) (scenarios []scenario.Scenario, err error) {
	desk, done, err := openDesk(c, db)
	if err != nil {
		return nil, err
	}
	defer done()
	masked, ids := shop.Masked(desk.Shop), c.StringSlice("shopper")
	if len(ids) == 0 {
		if ids, err = masked.ShopperIDs(c.Context, c.Int("limit")); err != nil {
			return nil, err
		}
	}
	progress := cmdline.StartProgress(c.App.ErrWriter, cmdline.Lang(c).T("lendo clientes", "reading shoppers"), len(ids))
	defer progress.Stop()
	asOf := time.Now()
	if _, isDemo := desk.Shop.(shop.Demo); isDemo {
		asOf = time.Time{}
	}
	seen := map[string]bool{}
	for _, id := range ids {
		account, err := masked.Account(c.Context, id)
		if err != nil {
			return nil, err
		}
		if !seen[account.Shopper.ID] {
			seen[account.Shopper.ID] = true
			scenarios = append(scenarios, scenario.Generate(account, desk.Rules, asOf)...)
		}
		progress.Add(1)
	}
	if len(scenarios) == 0 {
		return nil, errors.New("these shoppers have no order, and no tier with a coupon, to make a scenario from")
	}
	return scenarios, nil
}
