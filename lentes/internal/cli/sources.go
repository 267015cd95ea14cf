package cli

import (
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"example.com/lifecycle/lentes/internal/knowledge"
	"example.com/lifecycle/lentes/internal/store"
	"example.com/lifecycle/pkg/cmdline"
	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/suggest"
)

func sourcesCommand() *cli.Command {
	return &cli.Command{
		Name:  "sources",
		Usage: "manage and search the documents that the agent may cite",
		Subcommands: []*cli.Command{{
			Name: "add", Usage: "add files, folders or web pages; adding one again replaces it", ArgsUsage: "PATH|URL...",
			Description: "Reads Markdown, text, HTML and JSON Lines (_id, title, text).\n\nExamples:\n" +
				"  lentes sources add policies/ faq.jsonl\n  lentes sources add https://shop.example/returns",
			Flags: runFlags(embeddingFlags()...), Action: withKnowledge(addSources),
		}, {
			Name: "list", Usage: "list the sources",
			Description: "Example:\n  lentes sources list --format json",
			Flags:       runFlags(), Action: withKnowledge(listSources),
		}, {
			Name: "remove", Usage: "remove a source, or all that came from one file or folder", ArgsUsage: "ID",
			Description: "Example:\n  lentes sources remove policies/returns.md",
			Flags:       runFlags(), Action: withKnowledge(removeSource),
		}, {
			Name: "search", Usage: "show what the agent would find for a question", ArgsUsage: `"QUESTION"`,
			Description: "Example:\n  lentes sources search \"Qual o prazo de devolução?\" --limit 3",
			Flags:       runFlags(append(embeddingFlags(), &cli.IntFlag{Name: "limit", Value: 10, Usage: "show at most `N` results"})...),
			Action:      withKnowledge(searchSources),
		}, {
			Name: "index", Usage: "give every passage its vector now, waiting out the provider's rate limit",
			Description: "serve and chat do this in the background.\n\nExample:\n  lentes sources index --embeddings-model text-embedding-3-small",
			Flags:       runFlags(embeddingFlags()...), Action: withKnowledge(indexSources),
		}},
	}
}

func withKnowledge(action func(*cli.Context, *knowledge.Base) error) cli.ActionFunc {
	return withStore(func(c *cli.Context, db *store.DB) error {
		base, err := newKnowledge(c, db, nil)
		if err != nil {
			return err
		}
		return action(c, base)
	})
}

func removeSource(c *cli.Context, base *knowledge.Base) error {
	if c.NArg() != 1 {
		return cmdline.Usage(c, "name one source")
	}
	id := c.Args().First()
	removed, err := base.Remove(c.Context, id)
	if path, pathErr := filepath.Abs(id); errors.Is(err, knowledge.ErrNoSource) && pathErr == nil && id != "" {
		removed, err = base.Remove(c.Context, path)
	}
	if errors.Is(err, knowledge.ErrNoSource) {
		entries, err := base.List(c.Context, "", 10_000)
		ids := make([]string, len(entries))
		for i, entry := range entries {
			ids[i] = entry.ID
		}
		return errors.Join(fmt.Errorf("there is no source %q%s", id, suggest.Hint(id, ids)), err)
	} else if err != nil {
		return err
	}
	return printSourcesOutcome(c, struct {
		Removed int `json:"removed"`
	}{removed}, i18n.M("Fora do índice: %s.", "Removed %s.", countSources(removed)))
}

func listSources(c *cli.Context, base *knowledge.Base) error {
	entries, err := base.List(c.Context, "", math.MaxInt32)
	if err != nil {
		return err
	}
	text := i18n.M("Não há fontes. Use 'lentes sources add'.", "There are no sources. Use 'lentes sources add'.")
	if lang := cmdline.Lang(c); len(entries) > 0 && cmdline.Format(c) != "json" {
		rows := [][]string{{"ID", lang.T("TRECHOS", "PASSAGES"), lang.T("TÍTULO", "TITLE")}}
		for _, entry := range entries {
			rows = append(rows, []string{cmdline.Printable(entry.ID), lang.Sprintf("%d", entry.Passages), oneLine(entry.Title, 70)})
		}
		text = i18n.Verbatim(strings.TrimSuffix(cmdline.Table("lrl", rows), "\n"))
	}
	return printSourcesOutcome(c, struct {
		Sources []knowledge.Entry `json:"sources"`
	}{entries}, text)
}

func searchSources(c *cli.Context, base *knowledge.Base) error {
	if !c.Args().Present() {
		return cmdline.Usage(c, "ask a question")
	}
	if limit := c.Int("limit"); limit < 1 || limit > knowledge.MaxResults {
		return cmdline.Usage(c, "--limit goes from 1 to %d", knowledge.MaxResults)
	}
	answer, err := base.Search(c.Context, strings.Join(c.Args().Slice(), " "), c.Int("limit"))
	if err != nil {
		return err
	}
	lang, style := cmdline.Lang(c), cmdline.Styles(c)
	var text strings.Builder
	for i, result := range answer.Results {
		title := strings.TrimSpace(style.Cyan(cmdline.Printable(result.Source)) + "  " + style.Bold(oneLine(result.Heading, 100)))
		fmt.Fprintf(&text, "%d. %s\n   %s\n\n", i+1, title, oneLine(result.Text, 240))
	}
	found := i18n.Count(len(answer.Results), "resultado", "resultados", "result", "results")
	text.WriteString(style.Dim(lang.Sprintf("%s (%s)", found, answer.Method())))
	return printSourcesOutcome(c, answer, i18n.Verbatim(text.String()))
}

func printSourcesOutcome(c *cli.Context, value any, text i18n.Message) error {
	if cmdline.Format(c) == "json" {
		return cmdline.WriteJSON(c.App.Writer, value)
	}
	_, err := fmt.Fprintln(c.App.Writer, text.In(cmdline.Lang(c)))
	return err
}

func countSources(n int) i18n.Message { return i18n.Count(n, "fonte", "fontes", "source", "sources") }
func countPassages(n int) i18n.Message {
	return i18n.Count(n, "trecho", "trechos", "passage", "passages")
}
