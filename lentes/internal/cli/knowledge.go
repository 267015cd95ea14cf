package cli

import (
	"fmt"
	"os"

	"github.com/urfave/cli/v2"

	"example.com/lifecycle/lentes/internal/knowledge"
	"example.com/lifecycle/lentes/internal/store"
	"example.com/lifecycle/pkg/cmdline"
	"example.com/lifecycle/pkg/llm"
)

func embeddingFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{
			Name: "embeddings-model", EnvVars: []string{"LIFECYCLE_EMBEDDINGS_MODEL"},
			Usage: "search by meaning too, with vectors from `MODEL`",
		},
		&cli.UintFlag{
			Name: "embeddings-rpm", EnvVars: []string{"LIFECYCLE_EMBEDDINGS_RPM"}, DefaultText: "go by its Retry-After",
			Usage: "send the embeddings provider at most `N` requests a minute",
		},
	}
}

// newKnowledge returns the store's knowledge, set up by embeddingFlags. budget may be nil.
func newKnowledge(c *cli.Context, db *store.DB, budget *llm.Budget) (*knowledge.Base, error) {
	model := c.String("embeddings-model")
	if model == "" || model == "offline" {
		return knowledge.New(db), nil
	}
	config := llm.FromEnv(os.Getenv, "embeddings", model)
	config.Budget = budget
	return knowledge.New(db).WithEmbeddings(config, int(c.Uint("embeddings-rpm")))
}

// embedInBackground keeps the vectors current for as long as a command runs.
func embedInBackground(c *cli.Context, base *knowledge.Base) (stop func()) {
	return base.EmbedInBackground(c.Context, func(err error) {
		fmt.Fprintln(c.App.ErrWriter, cmdline.Lang(c).T(
			"os vetores não puderam ser indexados; haverá nova tentativa: %v",
			"the vectors could not be indexed, and will be tried again: %v", err))
	})
}
