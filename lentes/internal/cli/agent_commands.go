package cli

import (
	"github.com/urfave/cli/v2"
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
		Flags: append(runFlags(deskFlags()...),
			&cli.StringFlag{Name: "shopper", Usage: "the signed-in shopper's `ID`", DefaultText: "demo-1 in the demo shop"},
			agentURLFlag(), liveWritesFlag()),
		Action: withStore(chat),
	}, {
		Name:      "forget",
		Usage:     "erase a shopper from the store",
		ArgsUsage: "SHOPPER",
		Description: `Erases the shopper's chats, writes and rehearsed conversations. SHOPPER is an id
or, with --shop, an e-mail address to look up.

   lentes forget demo-1`,
		Flags:  runFlags(shopFlag()),
		Action: withStore(forget),
	}, {
		Name:  "guidance",
		Usage: "read and change the agent's instructions",
		Description: `Each change is a new version, and a rehearsal records the one that it ran with.

   lentes guidance show > guidance.md
   lentes guidance set guidance.md --note "Offer an exchange before a return"`,
		Subcommands: []*cli.Command{
			{Name: "show", Usage: "print the latest version, or another", ArgsUsage: "[VERSION]", Flags: runFlags(), Action: withStore(showGuidance)},
			{Name: "list", Usage: "list the versions", Flags: runFlags(), Action: withStore(listGuidance)},
			{
				Name: "set", Usage: "save a file as the next version", ArgsUsage: "FILE", Action: withStore(setGuidance),
				Flags: runFlags(&cli.StringFlag{Name: "note", Usage: "why, in a few `WORDS`"}),
			},
		},
	}}
}
