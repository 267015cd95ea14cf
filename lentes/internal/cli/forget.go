package cli

import (
	"strings"

	"github.com/urfave/cli/v2"

	"example.com/lifecycle/lentes/internal/agent"
	"example.com/lifecycle/lentes/internal/knowledge"
	"example.com/lifecycle/lentes/internal/runs"
	"example.com/lifecycle/lentes/internal/store"
	"example.com/lifecycle/pkg/cmdline"
	"example.com/lifecycle/pkg/i18n"
)

func forget(c *cli.Context, db *store.DB) error {
	id, err := shopperToForget(c, db)
	if err != nil {
		return err
	}
	result := struct {
		Shopper string `json:"shopper"`
		agent.Forgotten
		Rehearsed int `json:"rehearsed"`
	}{Shopper: id}
	if result.Forgotten, err = (agent.Records{DB: db}).Forget(c.Context, id); err != nil {
		return err
	}
	if result.Rehearsed, err = (runs.Book{DB: db}).Forget(c.Context, id); err != nil {
		return err
	}
	if err := db.Scrub(c.Context); err != nil {
		return err
	}
	report := i18n.M("%s foi apagado: %s, %s e %s.", "%s is erased: %s, %s and %s.", id,
		i18n.Count(int(result.Turns), "mensagem", "mensagens", "message", "messages"),
		i18n.Count(int(result.Writes), "escrita", "escritas", "write", "writes"),
		i18n.Count(result.Rehearsed, "conversa ensaiada", "conversas ensaiadas", "rehearsed conversation", "rehearsed conversations"))
	if result.Forgotten == (agent.Forgotten{}) && result.Rehearsed == 0 {
		report = i18n.M("Não havia nada guardado sobre %s.", "Nothing was stored about %s.", id)
	}
	return printEither(c, result, report.In(cmdline.Lang(c)))
}

// shopperToForget asks the shop only about an e-mail address, so that someone
// already deleted there can still be erased here by id.
func shopperToForget(c *cli.Context, db *store.DB) (string, error) {
	id := strings.TrimSpace(c.Args().First())
	switch {
	case c.NArg() != 1 || id == "":
		return "", cmdline.Usage(c, "name one shopper")
	case strings.HasPrefix(strings.ToLower(id), "demo-"): // chat takes these in any case
		return strings.ToLower(id), nil
	case !strings.Contains(id, "@"):
		return id, nil
	case c.String("shop") == "":
		return "", cmdline.Usage(c, "the store knows shoppers by id; give the id, or --shop to look the address up")
	}
	desk, done, err := openDeskOn(c, db, knowledge.New(db))
	if err != nil {
		return "", err
	}
	defer done()
	account, err := desk.Shop.Account(c.Context, id)
	return account.Shopper.ID, err
}
