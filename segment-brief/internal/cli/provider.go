package cli

import (
	"context"
	"os"

	"github.com/urfave/cli/v2"

	"example.com/lifecycle/pkg/cmdline"
	"example.com/lifecycle/pkg/llm"
	"example.com/lifecycle/segment-brief/internal/agent"
	"example.com/lifecycle/segment-brief/internal/planner"
)

func providerFlags() []cli.Flag {
	return []cli.Flag{
		cmdline.ChoiceFlag("provider", "who answers; auto is openai when a model is set", "auto", "offline", "openai", "scripted"),
		&cli.StringFlag{Name: "model", Usage: "`NAME` of a model at OPENAI_BASE_URL; LIFECYCLE_MODEL also sets it"},
		&cli.IntFlag{Name: "max-turns", Value: 12, Usage: "most replies that a model may give to one question"},
		&cli.IntFlag{Name: "max-tokens", Value: 200_000, Usage: "most tokens that the command may spend"},
	}
}

// chooseProvider returns nil for the scripted provider, whose script depends on the question.
func chooseProvider(c *cli.Context, withoutModel string) (provider agent.Provider, model string, err error) {
	config := llm.FromEnv(os.Getenv, "", c.String("model"))
	name := cmdline.Choice(c, "provider")
	switch {
	case name == "auto" && config.Model != "":
		name = "openai"
	case name == "auto":
		name = withoutModel
	}
	switch {
	case name == "offline":
		return planner.Offline{}, "", nil
	case name == "scripted":
		return nil, "", nil
	case config.Model == "":
		return nil, "", cmdline.Usage(c, "the openai provider needs --model or LIFECYCLE_MODEL")
	case c.Int("max-turns") < 1 || c.Int("max-tokens") < 1:
		return nil, "", cmdline.Usage(c, "--max-turns and --max-tokens must be at least 1")
	}
	config.Budget = &llm.Budget{MaxTokens: c.Int("max-tokens")}
	client, err := llm.New(config)
	if err != nil {
		return nil, "", err
	}
	chat := func(ctx context.Context, request llm.Request) (llm.Reply, error) {
		progress := cmdline.StartProgress(c.App.ErrWriter, cmdline.Lang(c).T("esperando %s", "waiting for %s", config.Model), 0)
		defer progress.Stop()
		return client.Chat(ctx, request)
	}
	return agent.Loop{Provider: name, Chat: chat, MaxTurns: c.Int("max-turns")}, config.Model, nil
}
