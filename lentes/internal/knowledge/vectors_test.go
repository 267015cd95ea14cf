package knowledge_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/lifecycle/lentes/internal/knowledge"
	"example.com/lifecycle/lentes/internal/store"
	"example.com/lifecycle/lentes/internal/store/storetest"
	"example.com/lifecycle/pkg/llm"
	"example.com/lifecycle/pkg/llm/llmtest"
)

func withProvider(t *testing.T, db *store.DB, server *llmtest.Server, perMinute int) *knowledge.Base {
	t.Helper()
	base, err := knowledge.New(db).WithEmbeddings(server.Config(), perMinute)
	if err != nil {
		t.Fatal(err)
	}
	return base
}

func embed(t *testing.T, base *knowledge.Base) error {
	t.Helper()
	return base.Embed(t.Context(), func(int) {})
}

// scripted answers each text with the vector written for it.
func scripted(vectors map[string]string) func([]string) llmtest.Reply {
	return func(texts []string) llmtest.Reply {
		var data []string
		for i, text := range texts {
			data = append(data, fmt.Sprintf(`{"index":%d,"embedding":%s}`, i, vectors[text]))
		}
		return llmtest.Reply{Body: `{"data":[` + strings.Join(data, ",") + `]}`}
	}
}

func numbered(n int) (sources []knowledge.Source) {
	for i := range n {
		sources = append(sources, knowledge.Text(fmt.Sprint(i), "", fmt.Sprint("item n", i)))
	}
	return sources
}

func TestRankingsAreFusedByReciprocalRank(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		server := llmtest.New(t, llmtest.Echo)
		server.HandleEmbeddings(scripted(map[string]string{
			"refund": "[1,0]", "money back": "[1,0.1]", "refund after review": "[1,0.5]", "refund refund": "[0,1]", "sizes": "[1,2]",
		}))
		base := withProvider(t, db, server, 0)
		add(t, base, knowledge.Text("words", "", "refund refund"), knowledge.Text("both", "", "refund after review"),
			knowledge.Text("meaning", "", "money back"), knowledge.Text("neither", "", "sizes"))
		if answer, _ := search(t, base, "refund", 3); answer.Mode != knowledge.Keyword || answer.Fallback != knowledge.NotIndexed {
			t.Errorf("before indexing: %+v", answer)
		}
		if err := embed(t, base); err != nil {
			t.Fatal(err)
		}
		answer, found := search(t, base, "refund", 3)
		if answer.Mode != knowledge.Hybrid || !slices.Equal(found, []string{"both", "words", "meaning"}) {
			t.Fatalf("%+v", answer)
		}
		for i, want := range []float64{1./62 + 1./62, 1./61 + 1./64, 1. / 61} {
			if got := answer.Results[i].Score; math.Abs(got-want) > 1e-7 {
				t.Errorf("%s scored %v, want %v", found[i], got, want)
			}
		}
		add(t, base, knowledge.Text("new", "", "refund refund refund"))
		if _, found := search(t, base, "refund", 1); found[0] != "new" {
			t.Errorf("a source with no vector yet lost to %v", found)
		}
	})
}

func TestTheRateLimitIsSharedAndKeepsASlotForQuestions(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		server := llmtest.New(t, llmtest.Echo)
		base := withProvider(t, db, server, 3)
		add(t, base, numbered(200)...)
		if err := embed(t, base); !errors.Is(err, knowledge.ErrNoSlot) {
			t.Errorf("indexing ended with %v", err)
		}
		first, _ := search(t, base, "n7", 1)
		second, found := search(t, withProvider(t, db, server, 3), "n7", 1)
		if first.Mode != knowledge.Hybrid || second.Fallback != knowledge.NoSlot || found[0] != "7" || len(server.Embedded()) != 3 {
			t.Errorf("%+v, then %+v, in %d requests", first, second, len(server.Embedded()))
		}
	})
}

func TestKeywordsAnswerWhenTheProviderFails(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		server := llmtest.New(t, llmtest.Echo)
		add(t, knowledge.New(db), numbered(3)...)
		if err := embed(t, withProvider(t, db, server, 0)); err != nil {
			t.Fatal(err)
		}
		for want, handler := range map[knowledge.Fallback]func([]string) llmtest.Reply{
			knowledge.ProviderFailed: func([]string) llmtest.Reply { return llmtest.Fail(429) },
			knowledge.NotIndexed:     scripted(map[string]string{"n1": "[1,2,3]"}),
		} {
			server.HandleEmbeddings(handler)
			answer, found := search(t, withProvider(t, db, server, 0), "n1", 3)
			if answer.Mode != knowledge.Keyword || answer.Fallback != want || !slices.Equal(found, []string{"1"}) {
				t.Errorf("want %s, got %+v", want, answer)
			}
		}
	})
}

func TestOneRejectedPassageDoesNotHoldUpTheRest(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		server := llmtest.New(t, llmtest.Echo)
		server.HandleEmbeddings(func(texts []string) llmtest.Reply {
			if slices.Contains(texts, "item n5") {
				return llmtest.Fail(400)
			}
			return llmtest.Reply{}
		})
		base := withProvider(t, db, server, 0)
		add(t, base, numbered(20)...)
		err := embed(t, base)
		if progress, _ := base.Progress(t.Context()); !errors.Is(err, llm.ErrRejected) || progress.Embedded != 19 {
			t.Errorf("%+v: %v", progress, err)
		}
	})
}

func TestBackgroundIndexingFollowsAnotherHandlesEdits(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db *store.DB) {
		server := llmtest.New(t, llmtest.Echo)
		base, editor := withProvider(t, db, server, 0), knowledge.New(db)
		add(t, editor, knowledge.Text("policy", "", "old"))
		server.HandleEmbeddings(func(texts []string) llmtest.Reply {
			if texts[0] == "old" { // replaced while its vector is on the way
				if _, err := editor.Add(t.Context(), knowledge.Text("policy", "", "new")); err != nil {
					t.Error(err)
				}
			}
			return llmtest.Reply{}
		})
		defer base.EmbedInBackground(t.Context(), func(err error) { t.Error(err) })()
		for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
			if progress, _ := base.Progress(t.Context()); progress.Embedded == 1 {
				break
			}
		}
		if got := fmt.Sprint(server.Embedded()); got != "[[old] [new]]" {
			t.Errorf("embedded %s", got)
		}
	})
}
