package knowledge_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"example.com/lifecycle/lentes/internal/knowledge"
	"example.com/lifecycle/lentes/internal/knowledge/beir"
	"example.com/lifecycle/lentes/internal/store"
	"example.com/lifecycle/lentes/internal/store/storetest"
	"example.com/lifecycle/pkg/testenv"
)

func add(t *testing.T, base *knowledge.Base, sources ...knowledge.Source) knowledge.Change {
	t.Helper()
	change, err := base.Add(t.Context(), sources...)
	if err != nil {
		t.Fatal(err)
	}
	return change
}

func search(t *testing.T, base *knowledge.Base, question string, limit int) (answer knowledge.Answer, sources []string) {
	t.Helper()
	answer, err := base.Search(t.Context(), question, limit)
	if err != nil {
		t.Fatalf("%.40q: %v", question, err)
	}
	for _, result := range answer.Results {
		sources = append(sources, result.Source)
	}
	return answer, sources
}

func TestSciFactIsLevelWithPublishedBM25(t *testing.T) {
	if testing.Short() {
		t.Skip("indexes 5,183 documents")
	}
	dir := testenv.Shared(t, "agents/scifact")
	sources, _, err := knowledge.ReadPath(filepath.Join(dir, "corpus.jsonl.gz"))
	queries, queriesErr := beir.Queries(dir)
	if err = errors.Join(err, queriesErr); err != nil || len(queries) != 300 {
		t.Fatalf("%d queries: %v", len(queries), err)
	}
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		base := knowledge.New(db)
		add(t, base, sources...)
		mean := 0.0
		for _, query := range queries {
			_, found := search(t, base, query.Text, 10)
			mean += query.NDCG(found) / float64(len(queries))
		}
		t.Logf("nDCG@10 %.4f", mean)
		if mean < 0.68 {
			t.Errorf("nDCG@10 is %.4f, below 0.68", mean)
		}
	})
}

func TestQuestionsAsShoppersTypeThem(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		base := knowledge.New(db)
		add(t, base,
			knowledge.Text("devolucao", "Devoluções", "Aceitamos a devolução de itens em até 30 dias."),
			knowledge.Text("frete", "Frete", "O frete é grátis para as entregas nas capitais."),
			knowledge.Text("cupom", "Descontos", "Os cupons não são reembolsáveis nem valem com cartões."),
			knowledge.Text("warranty", "Warranty", "Zippers are repaired for free within two years of the purchase."),
			knowledge.Text("pix", "Pagamento", "O rastreamento sai em dois dias úteis, para os lençóis azuis."),
			knowledge.Text("sku", "", "Jaqueta JQ-204"))
		for question, want := range map[string]string{
			"Qual o prazo de devolução?":    "devolucao",
			"quero devolver":                "devolucao",
			"DEVOLUCOES":                    "devolucao",
			"devoluc\u0327a\u0303o":         "devolucao",
			"aceita um item?":               "devolucao",
			"gratis":                        "frete",
			"vocês entregam na capital?":    "frete",
			"cupom":                         "cupom",
			"cartao":                        "cupom",
			"é reembolsável?":               "cupom",
			"Can you repair my zipper?":     "warranty",
			`"zipper" AND NOT (x* OR ^y):'`: "warranty",
			"tem jaquetas?":                 "sku",
			"como eu pago?":                 "pix",
			"já paguei":                     "pix",
			"rastreio":                      "pix",
			"é útil?":                       "pix",
			"lençol":                        "pix",
			"azul":                          "pix",
			"é gratuito?":                   "frete",
			"jq-204":                        "sku",
		} {
			if _, found := search(t, base, question, 1); !slices.Equal(found, []string{want}) {
				t.Errorf("%q found %v, want %s", question, found, want)
			}
		}
		for _, question := range []string{"", " ", "?!", "de para com", "\x00\xff", "'; DROP TABLE passages; --", "🙂", strings.Repeat("z", 1<<20)} {
			if answer, found := search(t, base, question, 5); len(found) > 0 || answer.Results == nil {
				t.Errorf("%.40q found %v", question, found)
			}
		}
	})
}

func TestAddingAgainReplacesByIDAndByOrigin(t *testing.T) {
	from := func(origin, id, text string) knowledge.Source {
		source := knowledge.Text(id, "", text)
		source.Origin = origin
		return source
	}
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		base := knowledge.New(db)
		add(t, base, from("faq", "1", "apple"), from("faq", "2", "banana"), from("", "3", "cherry"), from("", "4", "fig"))
		if change := add(t, base, from("faq", "1", "apricot"), from("", "3", "citrus")); change.Replaced != 3 {
			t.Errorf("replaced %d", change.Replaced)
		}
		if _, found := search(t, base, "apple banana cherry", 9); found != nil {
			t.Errorf("old text is still found in %v", found)
		}
		if _, err := base.Add(t.Context(), from("a", "4", "x"), from("b", "4", "y")); err == nil {
			t.Error("one id was added twice")
		}
		if removed, err := base.Remove(t.Context(), "faq"); removed != 1 || err != nil {
			t.Errorf("removed %d: %v", removed, err)
		}
		if _, err := base.Remove(t.Context(), ""); !errors.Is(err, knowledge.ErrNoSource) {
			t.Errorf("removing no id: %v", err)
		}
		if _, found := search(t, base, "apricot citrus fig", 9); !slices.Equal(found, []string{"4", "3"}) {
			t.Errorf("left with %v", found)
		}
	})
}

func TestACollectionDoesNotOverwriteAnotherFiles(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		base, dir := knowledge.New(db), t.TempDir()
		addFile := func(name, title, text string) error {
			path := filepath.Join(dir, name)
			written := os.WriteFile(path, fmt.Appendf(nil, `{"_id": 1, "title": %q, "text": %q}`, title, text), 0o600)
			sources, _, read := knowledge.ReadPath(path)
			_, err := base.Add(t.Context(), sources...)
			return errors.Join(written, read, err)
		}
		if err := errors.Join(addFile("faq.jsonl", "Pix", "apple"), addFile("faq2.jsonl", "Pix", "banana")); err != nil {
			t.Fatalf("a new edition was refused: %v", err)
		}
		err := addFile("products.jsonl", "Mug", "cherry")
		if answer, _ := search(t, base, "apple banana cherry", 9); !errors.Is(err, knowledge.ErrIDTaken) || len(answer.Results) != 1 || answer.Results[0].Text != "banana" {
			t.Errorf("another document under the same id gave %v, and left %+v", err, answer.Results)
		}
		if err := errors.Join(os.Remove(filepath.Join(dir, "faq2.jsonl")), addFile("moved.jsonl", "Paying", "fig")); err != nil {
			t.Errorf("a moved file was refused: %v", err)
		}
	})
}

// The index is edited at random, across a block's edge, and must score as the
// textbook formula does on the documents that remain.
func TestScoresMatchTextbookBM25(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		random := rand.New(rand.NewPCG(7, 7))
		phrase := func(most int) (words []string) {
			for range 1 + random.IntN(most) {
				words = append(words, fmt.Sprint("w", random.IntN(1+random.IntN(400))))
			}
			return words
		}
		base, documents := knowledge.New(db), map[string][]string{}
		for _, size := range []int{4000, 150, 1, 40} {
			var sources []knowledge.Source
			for _, n := range random.Perm(4200)[:size] {
				id := fmt.Sprint("d", n)
				documents[id] = phrase(12)
				sources = append(sources, knowledge.Text(id, "", strings.Join(documents[id], " ")))
			}
			add(t, base, sources...)
			if _, err := base.Remove(t.Context(), sources[0].ID); err != nil {
				t.Fatal(err)
			}
			delete(documents, sources[0].ID)
			for range 5 {
				question := phrase(4)
				answer, _ := search(t, base, strings.Join(question, " "), 20)
				scores := textbookBM25(documents, question)
				var got, own, best []float64
				for _, result := range answer.Results {
					got, own = append(got, result.Score), append(own, scores[result.Source])
				}
				for _, score := range scores {
					best = append(best, score)
				}
				slices.Sort(best)
				slices.Reverse(best)
				near := cmpopts.EquateApprox(1e-4, 0)
				if diff := cmp.Diff(best[:min(20, len(best))], got, near) + cmp.Diff(own, got, near); diff != "" {
					t.Fatalf("%v: %s", question, diff)
				}
			}
		}
	})
}

func textbookBM25(documents map[string][]string, question []string) map[string]float64 {
	n, total := float64(len(documents)), 0.0
	for _, words := range documents {
		total += float64(len(words))
	}
	scores := map[string]float64{}
	for _, term := range slices.Compact(slices.Sorted(slices.Values(question))) {
		counts := map[string]float64{}
		for id, words := range documents {
			for _, word := range words {
				if word == term {
					counts[id]++
				}
			}
		}
		idf := math.Log(1 + (n-float64(len(counts))+0.5)/(float64(len(counts))+0.5))
		for id, count := range counts {
			scores[id] += idf * count * 2.2 / (count + 1.2*(0.25+0.75*float64(len(documents[id]))*n/total))
		}
	}
	return scores
}

func TestARecordIsOneResultAndALongFileMayBeSeveral(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		base, long := knowledge.New(db), strings.Repeat("Refunds take ten days. ", 200)
		record := knowledge.Text("record", "Refunds", long+long)
		record.Record = true
		add(t, base, record, knowledge.Text("file", "", long))
		if _, found := search(t, base, "refund", 3); !slices.Equal(slices.Sorted(slices.Values(found)), []string{"file", "file", "record"}) {
			t.Errorf("found %v", found)
		}
	})
}
