package cli

import (
	"cmp"

	"github.com/urfave/cli/v2"

	"example.com/lifecycle/lentes/internal/store"
)

func storeFlag() cli.Flag {
	return &cli.StringFlag{
		Name:    "store",
		Usage:   "a SQLite `FILE` or a postgres:// URL",
		EnvVars: []string{"LENTES_STORE"},
		Value:   store.DefaultLocation,
		// Without it, help would print the variable's value, password included.
		DefaultText: store.DefaultLocation,
	}
}

// withStore makes an action that runs with the store named by storeFlag open.
func withStore(action func(*cli.Context, *store.DB) error) cli.ActionFunc {
	return func(c *cli.Context) error {
		db, err := store.Open(c.Context, c.String("store"))
		if err != nil {
			return err
		}
		// Not errors.Join, which would wrap a verdict and make it print.
		return cmp.Or(action(c, db), db.Close())
	}
}
