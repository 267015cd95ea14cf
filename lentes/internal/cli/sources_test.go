package cli_test

import (
	"os"
	"testing"

	"example.com/lifecycle/pkg/llm/llmtest"
)

func TestSourcesFromTheCommandLine(t *testing.T) {
	models := llmtest.New(t, llmtest.Echo)
	c := newCounter(t, append(models.Env(), "LIFECYCLE_LANG=en")...)
	c.save("faq.jsonl", `{"_id": "1", "title": "Pix", "text": "We take Pix."}`+"\n"+`{"_id": "2", "text": "We wrap gifts."}`)
	c.save("news.jsonl", `{"_id": "2", "text": "Gift wrap has ended."}`)
	c.save("bad.jsonl", "{")

	c.expect(2, "sources add faq.jsonl bad.jsonl", "", "bad.jsonl:1:")
	c.expect(0, "sources list --format json", "", `"sources": []`)
	c.expect(0, "sources add faq.jsonl ./faq.jsonl", "", "Indexed 2 sources")
	c.expect(2, "sources add news.jsonl", "", `the _id is taken: "2"`, "faq.jsonl")
	c.expect(0, "sources remove 2", "", "Removed 1 source")
	c.expect(0, "sources add news.jsonl", "", "Indexed 1 source")
	c.expect(0, "sources search gifts? --limit 1 --format json", "", `"mode": "keyword"`, `"source": "2"`, `"score": `, `"text": "Gift wrap has ended."`)
	if len(models.Embedded()) > 0 {
		t.Error("text was sent to a provider that nobody named")
	}

	c.expect(0, "sources index --embeddings-model any", "", "2 of 2 passages")
	c.expect(0, "sources search pix --embeddings-model any --format json", "", `"mode": "hybrid"`)
	models.HandleEmbeddings(func([]string) llmtest.Reply { return llmtest.Fail(503) })
	c.expect(0, "sources search pix --embeddings-model any", "", "We take Pix.", "the embeddings provider failed")

	if err := os.Mkdir("políticas", 0o700); err != nil {
		t.Fatal(err)
	}
	c.save("políticas/old.md", "Ninety days.")
	c.save("políticas/new.md", "Thirty days.")
	c.save("políticas-velhas.md", "Sixty days.")
	c.expect(0, "sources add políticas políticas-velhas.md", "", "Indexed 3 sources")
	if err := os.Remove("políticas/old.md"); err != nil {
		t.Fatal(err)
	}
	c.expect(0, "sources add políticas", "", "Removed 1 source whose file is gone")
	c.expect(0, "sources remove políticas/", "", "Removed 1 source")
	c.expect(0, "sources search days", "", "Sixty days.", "1 result")

	c.expect(2, "sources search pix --limit 0", "", "--limit")
	c.expect(2, "sources remove 3", "", `there is no source "3"`)
	c.expect(0, "sources remove faq.jsonl", "", "Removed 1 source")
}
