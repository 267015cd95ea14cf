package cli

import (
	"slices"

	"github.com/urfave/cli/v2"

	"example.com/lifecycle/lentes/internal/rehearsal"
	"example.com/lifecycle/pkg/cmdline"
)

func rehearsalCommands() []*cli.Command {
	return []*cli.Command{scenariosCommand(), {
		Name: "rehearse", Usage: "put the agent through scenarios, and report pass^k and the gaps", ArgsUsage: "[PATH...]",
		Description: `With no PATH it runs the built-in scenarios on the demo shop. Nothing is ever
written to a shop. It exits 1 if a conversation failed, and 2 if one broke.

   lentes rehearse
   lentes rehearse scenarios/ --shop shop.yaml --model gpt-4o-mini --trials 5
   lentes rehearse --agent-url http://127.0.0.1:8000/agent --scenario venda-final
   lentes rehearse --resume r7`,
		Flags: runFlags(slices.Concat(deskFlags(), castFlags(), limitFlags(), []cli.Flag{
			agentURLFlag(), guidanceVersionFlag(), judgePromptFlag(),
			&cli.IntFlag{Name: "trials", Value: rehearsal.DefaultTrials, Usage: "try each scenario `K` times"},
			&cli.StringSliceFlag{Name: "scenario", Usage: "run only the scenario with this `ID` or topic; may be repeated"},
			&cli.StringFlag{Name: "resume", Usage: "finish this `RUN`, and retry what broke in it"},
			cmdline.ChoiceFlag("fail-on", "the families that exit 1, where juiz means both", "codigo", "juiz"),
		})...),
		Action: withStage(rehearse),
	}, {
		Name: "gaps", Usage: "show why a run's conversations failed, and what reruns have shown since", ArgsUsage: "[RUN]",
		Description: "With no RUN it takes the newest that is not a rerun.\n\n   lentes gaps\n   lentes gaps r7 --format json",
		Flags:       runFlags(), Action: withBook(showGaps),
	}, {
		Name: "rerun", Usage: "try a gap's scenarios again, and tell a fix from luck", ArgsUsage: "GAP",
		Description: `Uses today's sources and guidance, with the parent's shop, shoppers and judge.
Where the parent failed too seldom to rule out luck, it also runs them without
the fix, as a baseline. It exits 0 only if the gap is fixed.

   lentes rerun r1-source-garantia
   lentes rerun r7-missing-return --agent-model gpt-4o
   lentes rerun r7-missing-return --baseline --trials 20`,
		Flags: runFlags(append(workFlags(), agentURLFlag(), guidanceVersionFlag(),
			&cli.StringFlag{Name: "agent-model", Aliases: []string{"model"}, Usage: "the agent's `MODEL`, or offline", DefaultText: "the parent's"},
			&cli.IntFlag{Name: "trials", Usage: "try each scenario `K` times", DefaultText: "enough to beat luck, 5 to 20"},
			&cli.BoolFlag{Name: "baseline", DisableDefaultText: true, Usage: "run the scenarios without the fix, for reruns to be weighed against"},
		)...),
		Action: withStage(rerun),
	}, {
		Name: "rejudge", Usage: "judge a run's stored conversations again, and compare the two judges", ArgsUsage: "RUN",
		Description: "Holds no new conversation.\n\n   lentes judge set prompt.txt && lentes rejudge r7\n   lentes rejudge r7 --judge-model gpt-4o",
		Flags: runFlags(append(workFlags(), judgePromptFlag(),
			&cli.StringFlag{Name: "judge-model", Aliases: []string{"model"}, Usage: "the judge's `MODEL`", DefaultText: "the run's"})...),
		Action: withStage(rejudge),
	}, {
		Name: "label", Usage: "label conversations without seeing the judge's verdict", ArgsUsage: "[RUN | CONVERSATION [CRITERION=pass|fail...]]",
		Description: `Shows each conversation that has no label and asks for the five criteria: goal,
grounded, policy, privacy and tone. Then see 'lentes calibrate --run RUN'.

   lentes label r7
   lentes label r7.12 goal=pass grounded=fail --note "the price is not in the catalogue"
   lentes label r7.13 all=pass tone=fail`,
		Flags:  []cli.Flag{&cli.StringFlag{Name: "note", Usage: "keep this `TEXT` with the label"}, storeFlag(), cmdline.LangFlag(), cmdline.NoColorFlag()},
		Action: withBook(labelConversations),
	}, judgeCommand(), runsCommand(), {
		Name: "worker", Usage: "work on the runs queued in a Postgres store, until stopped",
		Description: `Start any number, on any machines. Each needs the store and the models'
endpoints and keys; a run brings its own scenarios, shop and model names.

   lentes worker --store postgres://lentes@db.example/lentes --workers 32`,
		Flags:  append(workFlags(), storeFlag(), cmdline.LangFlag()),
		Action: withStage(serveQueue),
	}}
}

func scenariosCommand() *cli.Command {
	return &cli.Command{
		Name: "scenarios", Usage: "list scenarios, or generate them from shoppers' orders",
		Subcommands: []*cli.Command{{
			Name: "list", Usage: "check and list scenarios; with no PATH, the built-in ones", ArgsUsage: "[PATH...]",
			Description: "   lentes scenarios list\n   lentes scenarios list scenarios/",
			Flags:       runFlags(), Action: listScenarios,
		}, {
			Name: "generate", Usage: "write scenarios from shoppers' profiles and orders",
			Description: `The scenarios hold no name, e-mail, phone or address, and no model is called.

   lentes scenarios generate --shopper demo-2
   lentes scenarios generate --shop shop.yaml --limit 50 --out scenarios/shoppers.yaml`,
			Flags: []cli.Flag{
				shopFlag(), storeFlag(), cmdline.FormatFlag("yaml", "json"), cmdline.LangFlag(),
				&cli.StringSliceFlag{Name: "shopper", Usage: "a shopper's `ID`; may be repeated"},
				&cli.IntFlag{Name: "limit", Value: 10, Usage: "with no --shopper, take the shop's first `N`"},
				&cli.StringFlag{Name: "out", Usage: "write to this new `FILE`", DefaultText: "standard output"},
			},
			Action: withStore(generateScenarios),
		}},
	}
}

func runsCommand() *cli.Command {
	return &cli.Command{
		Name: "runs", Usage: "list, show, compare, import and sync runs",
		Subcommands: []*cli.Command{{
			Name: "list", Usage: "list the runs, newest first",
			Description: "   lentes runs list --limit 5",
			Flags:       runFlags(&cli.IntFlag{Name: "limit", Value: 20, Usage: "show at most `N`"}), Action: withBook(listRuns),
		}, {
			Name: "show", Usage: "show a run's results, or one conversation with its evidence", ArgsUsage: "[RUN | CONVERSATION]",
			Description: "   lentes runs show r7\n   lentes runs show r7 --failed\n   lentes runs show r7.12",
			Flags: runFlags(
				&cli.BoolFlag{Name: "all", Usage: "list the conversations too", DisableDefaultText: true},
				&cli.BoolFlag{Name: "failed", Usage: "list the conversations that failed", DisableDefaultText: true}),
			Action: withBook(showRun),
		}, {
			Name: "compare", Usage: "test whether run B did better or worse than run A; exit 1 if worse", ArgsUsage: "A B",
			Description: "   lentes runs compare r7 r8",
			Flags:       runFlags(), Action: withBook(compareRuns),
		}, {
			Name: "import", Usage: "store a tau-bench result file as a run, to read, label and re-judge", ArgsUsage: "FILE",
			Description: "   lentes runs import gpt-4o-airline.json.gz",
			Flags:       runFlags(), Action: withBook(importRun),
		}, syncCommand()},
	}
}

func judgeCommand() *cli.Command {
	return &cli.Command{
		Name: "judge", Usage: "keep versions of the prompt that judges conversations",
		Subcommands: []*cli.Command{{
			Name: "list", Usage: "list the versions", Description: "   lentes judge list",
			Flags: runFlags(), Action: withBook(listJudgePrompts),
		}, {
			Name: "show", Usage: "print a version, by default the newest", ArgsUsage: "[VERSION]", Description: "   lentes judge show > prompt.txt",
			Flags: runFlags(), Action: withBook(showJudgePrompt),
		}, {
			Name: "set", Usage: "store a file as the next version", ArgsUsage: "FILE", Description: `   lentes judge set prompt.txt --note "stricter on dates"`,
			Flags: runFlags(&cli.StringFlag{Name: "note", Usage: "say in this `TEXT` what changed"}), Action: withBook(saveJudgePrompt),
		}},
	}
}

// runFlags adds the flags of every command that reports on runs.
func runFlags(own ...cli.Flag) []cli.Flag {
	return append(own, storeFlag(), cmdline.FormatFlag("text", "json"), cmdline.LangFlag(), cmdline.NoColorFlag())
}

// workFlags are those of a command that holds or judges conversations.
func workFlags() []cli.Flag { return append(embeddingFlags(), limitFlags()...) }

func limitFlags() []cli.Flag {
	return []cli.Flag{
		&cli.UintFlag{Name: "workers", Value: rehearsal.DefaultWorkers, Usage: "hold `N` conversations at a time; on Postgres, 0 leaves them to 'lentes worker'"},
		&cli.UintFlag{Name: "max-tokens", Usage: "stop calling models after `N` tokens", DefaultText: "no cap"},
		&cli.Float64Flag{Name: "max-cost", Usage: "stop calling models after this many `DOLLARS`; needs LIFECYCLE_PRICES", DefaultText: "no cap"},
	}
}

// castFlags are what castOf reads, beside deskFlags and agentURLFlag.
func castFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "shopper-model", Usage: "the shoppers' own `MODEL`, or offline for their scripts"},
		&cli.StringFlag{Name: "judge-model", Usage: "the judge's own `MODEL`, or offline for no judge"},
	}
}

func guidanceVersionFlag() cli.Flag {
	return &cli.IntFlag{Name: "guidance", Usage: "use this `VERSION` of the guidance", DefaultText: "the newest"}
}

func judgePromptFlag() cli.Flag {
	return &cli.IntFlag{Name: "judge-prompt", Usage: "use this `VERSION` of the judge's prompt", DefaultText: "the newest"}
}
