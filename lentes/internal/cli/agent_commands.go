package cli

import (
	"github.com/urfave/cli/v2"

	"example.com/lifecycle/pkg/cmdline"
)

func agentCommands() []*cli.Command {
	return []*cli.Command{{
		Name:      "chat",
		Usage:     "talk to the agent as one shopper",
		ArgsUsage: "[MESSAGE...]",
		Description: `Sends each MESSAGE in turn, or else each line of standard input. With no model
it talks to the offline agent, and with no --shop, in the demo shop.

   lentes chat
   lentes chat "Cadê meu pedido?" "Quero devolver o vestido"
   lentes chat --shopper demo-4 --lang en --model gpt-4o-mini
   lentes chat --shop shop.yaml --shopper PROFILE_ID`,
		Flags: append(deskFlags(),
			&cli.StringFlag{Name: "shopper", Usage: "the signed-in shopper's `ID`", DefaultText: "demo-1 in the demo shop"},
			agentURLFlag(), liveWritesFlag(), storeFlag(), cmdline.FormatFlag("text", "json"), cmdline.LangFlag(), cmdline.NoColorFlag()),
		Action: withStore(chat),
	}}
}
