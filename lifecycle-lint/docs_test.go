package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"example.com/lifecycle/pkg/doctest"
	"example.com/lifecycle/pkg/llm/llmtest"
)

func TestDocs(t *testing.T) {
	doctest.Run(t, doctest.Params{
		Pages: []string{"README.md", "docs/*.md"},
		Tools: []string{"lifecycle-lint"},
		// The README runs at the top of the checkout, and the other pages in this folder.
		Setup: func(t *testing.T, _, dir string) []string {
			for _, copied := range []string{"examples", "lifecycle-lint/examples"} {
				if err := os.CopyFS(filepath.Join(dir, copied), os.DirFS("examples")); err != nil {
					t.Fatal(err)
				}
			}
			model := llmtest.New(t, llmtest.Always(llmtest.Text("A scripted plan.")))
			return append(model.Env(), "KLAVIYO_BASE_URL="+sampleAccount(t))
		},
	})
}

// sampleAccount stands in for Klaviyo, with one flow whose second e-mail is still a draft.
func sampleAccount(t *testing.T) (url string) {
	replies := map[string]string{
		"/api/flows":    `{"data":[{"id":"Ab12Cd"}]}`,
		"/api/metrics":  `{"data":[]}`,
		"/api/segments": `{"data":[]}`,
		"/api/lists":    `{"data":[{"id":"L1","attributes":{"name":"Newsletter"}}]}`,
		"/api/flows/Ab12Cd": `{"data":{"type":"flow","id":"Ab12Cd","attributes":{"name":"Welcome","status":"live","definition":{
			"triggers":[{"type":"list","id":"L1"}],"entry_action_id":"1","actions":[
			{"id":"1","type":"send-email","data":{"status":"live","message":{"name":"Hello"}},"links":{"next":"2"}},
			{"id":"2","type":"time-delay","data":{"value":2},"links":{"next":"3"}},
			{"id":"3","type":"send-email","data":{"status":"draft","message":{"name":"Coupon"}}}]}}}}`,
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, replies[r.URL.Path])
	}))
	t.Cleanup(server.Close)
	return server.URL
}
