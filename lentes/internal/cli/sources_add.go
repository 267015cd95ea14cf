package cli

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/urfave/cli/v2"

	"example.com/lifecycle/lentes/internal/knowledge"
	"example.com/lifecycle/lentes/internal/shop"
	"example.com/lifecycle/pkg/cmdline"
	"example.com/lifecycle/pkg/i18n"
)

func addSources(c *cli.Context, base *knowledge.Base) error {
	if !c.Args().Present() {
		return cmdline.Usage(c, "name a file, a folder or a URL")
	}
	lang := cmdline.Lang(c)
	progress := cmdline.StartProgress(c.App.ErrWriter, lang.T("indexando", "indexing"), 0)
	defer progress.Stop()
	sources, skipped, err := readSources(c)
	if err != nil {
		return err
	}
	change, err := base.Add(c.Context, sources...)
	if err != nil {
		return err
	}
	pruned, err := pruneFolders(c, base)
	if err != nil {
		return err
	}
	progress.Describe(lang.T("vetores", "vectors"))
	err = base.Embed(c.Context, progress.Add)
	progress.Stop()
	for _, path := range skipped {
		fmt.Fprintln(c.App.ErrWriter, lang.T("ignorado (vazio ou de outro formato): %s", "skipped (empty, or another format): %s", cmdline.Printable(path)))
	}
	if err != nil {
		fmt.Fprintln(c.App.ErrWriter, lang.T(
			"a busca por palavras-chave já funciona; os vetores que faltam ficam para 'lentes sources index' ou 'lentes serve': %v",
			"keyword search already works; the remaining vectors wait for 'lentes sources index' or 'lentes serve': %v", err))
	}
	summary := i18n.M("No índice: %s, em %s.", "Indexed %s, in %s.", countSources(change.Sources), countPassages(change.Passages))
	if change.Replaced > 0 {
		summary = i18n.M("%s No lugar de %s.", "%s Replaced %s.", summary, countSources(change.Replaced))
	}
	if pruned > 0 {
		summary = i18n.M("%s Fora do índice, por não ter mais arquivo: %s.", "%s Removed %s whose file is gone.", summary, countSources(pruned))
	}
	return printSourcesOutcome(c, struct {
		knowledge.Change
		Removed int `json:"removed"`
	}{change, pruned}, summary)
}

func pruneFolders(c *cli.Context, base *knowledge.Base) (pruned int, err error) {
	for _, location := range c.Args().Slice() {
		folder, _ := filepath.Abs(location)
		if info, err := os.Stat(folder); err == nil && info.IsDir() {
			gone, err := base.Prune(c.Context, folder)
			if pruned += gone; err != nil {
				return pruned, err
			}
		}
	}
	return pruned, nil
}

// readSources reads every argument before anything is stored. A file that two
// arguments reach is taken once.
func readSources(c *cli.Context) (sources []knowledge.Source, skipped []string, err error) {
	readBy := map[string]int{}
	for argument, location := range c.Args().Slice() {
		var found []knowledge.Source
		var left []string
		if policy, ok := shop.DemoPolicy(location); ok {
			found = append(found, knowledge.Markdown(policy.ID, policy.Text))
		} else if knowledge.IsURL(location) {
			found, err = knowledge.Web().Fetch(c.Context, location)
		} else {
			found, left, err = knowledge.ReadPath(location)
		}
		if err != nil {
			return nil, nil, err
		}
		skipped = append(skipped, left...)
		for _, source := range found {
			if first, seen := readBy[source.Origin]; !seen || first == argument || source.Origin == "" {
				readBy[source.Origin] = argument
				sources = append(sources, source)
			}
		}
	}
	return sources, skipped, nil
}

func indexSources(c *cli.Context, base *knowledge.Base) error {
	if !base.HasEmbeddings() {
		return cmdline.Usage(c, "vectors need --embeddings-model")
	}
	state, err := base.Progress(c.Context)
	if err != nil {
		return err
	}
	progress := cmdline.StartProgress(c.App.ErrWriter, cmdline.Lang(c).T("vetores", "vectors"), state.Passages-state.Embedded)
	err = base.EmbedAll(c.Context, progress.Add)
	progress.Stop()
	if err != nil {
		return err
	}
	if state, err = base.Progress(c.Context); err != nil {
		return err
	}
	return printSourcesOutcome(c, state, i18n.M("Com vetor: %d de %s.", "With a vector: %d of %s.", state.Embedded, countPassages(state.Passages)))
}
