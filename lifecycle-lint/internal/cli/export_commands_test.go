package cli_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"example.com/lifecycle/lifecycle-lint/internal/cli"
	"example.com/lifecycle/pkg/cmdline"
)

const cartDefinition = `{"triggers":[{"type":"metric","id":"M1"}],"entry_action_id":"1","actions":[
	{"id":"1","type":"send-email","data":{"status":"live"},"links":{"next":"2"}},
	{"id":"2","type":"time-delay","data":{"value":1},"links":{"next":"3"}},
	{"id":"3","type":"send-email","data":{"status":"live"}}]}`

// expectRun runs the tool in English, checks its exit code and what it says, and returns its results.
func expectRun(t *testing.T, command string, code int, says ...string) string {
	t.Helper()
	var out, diagnostics strings.Builder
	args := strings.Fields("lifecycle-lint " + command + " --lang en")
	got := cli.Run(t.Context(), args, cmdline.Streams{Out: &out, Err: &diagnostics})
	for _, text := range says {
		if all := out.String() + diagnostics.String(); got != code || !strings.Contains(all, text) {
			t.Errorf("%s: want exit %d and %q, got %d and\n%s", command, code, text, got, all)
		}
	}
	return out.String()
}

func saveFile(t *testing.T, name, text string) {
	t.Helper()
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestPullAuditImport(t *testing.T) {
	t.Chdir(t.TempDir())
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Header.Get("Authorization") != "Klaviyo-API-Key pk_sample":
			w.WriteHeader(http.StatusUnauthorized)
		case r.URL.Path == "/api/flows":
			fmt.Fprint(w, `{"data":[{"id":"Ab12Cd"}]}`)
		case r.URL.Path == "/api/metrics":
			fmt.Fprint(w, `{"data":[{"id":"M1","attributes":{"name":"Checkout Started"}}]}`)
		case r.URL.Path == "/api/flows/Ab12Cd":
			fmt.Fprintf(w, `{"data":{"type":"flow","id":"Ab12Cd","attributes":{"name":"Flow 7","status":"live","definition":%s}}}`, cartDefinition)
		default:
			w.WriteHeader(http.StatusForbidden)
		}
	}))
	defer server.Close()
	t.Setenv("KLAVIYO_BASE_URL", server.URL)
	for key, says := range map[string]string{"": "KLAVIYO_API_KEY is not set", "pk_wrong": "the key was refused"} {
		t.Setenv("KLAVIYO_API_KEY", key)
		expectRun(t, "pull klaviyo --out flows", 2, says)
	}
	t.Setenv("KLAVIYO_API_KEY", "pk_sample")
	expectRun(t, "pull klaviyo --out flows", 0, "1 flow in flows; new or changed: 1", "lists:read")

	// Only the metric's name says that this is a checkout recovery.
	expectRun(t, "audit flows", 1, "L017")
	saveFile(t, "cart.yaml", expectRun(t, "import flows/flow-7-Ab12Cd.json", 0, "imported_from: klaviyo"))
	expectRun(t, "audit cart.yaml", 1, "L017")
	saveFile(t, "copy.json", `{"id":"Ab12Cd","name":"Flow 7","definition":`+cartDefinition+"}")
	expectRun(t, "import flows copy.json", 0, "id: flow-7-Ab12Cd\n", "id: flow-7-Ab12Cd-2\n")
	saveFile(t, "own.yaml", "id: own\nsteps: []\n")
	if out := expectRun(t, "import flows/flow-7-Ab12Cd.json own.yaml", 2, "own.yaml: not a Klaviyo or n8n export"); out != "" {
		t.Errorf("a failed import printed %s", out)
	}
}

func TestFilesPastTheLimitsSpareTheOthers(t *testing.T) {
	t.Chdir(t.TempDir())
	bomb := "id: &a0 x\n"
	for i := range 12 {
		bomb += fmt.Sprintf("x-%d: &a%d [%s]\n", i, i+1, strings.Repeat(fmt.Sprintf("*a%d,", i), 9))
	}
	for name, text := range map[string]string{
		"bomb.yaml": bomb, "deep.yaml": "steps: " + strings.Repeat("[", 100_000), "deep.json": strings.Repeat("[", 100_000),
		"binary.json": "\x89PNG\x00\x00", "large.yaml": "", "cut.json": cartDefinition[:90],
		"good.json": cartDefinition, "package.json": `{"id":"other","version":"1"}`,
	} {
		saveFile(t, name, text)
	}
	if err := os.Truncate("large.yaml", 1<<30); err != nil { // sparse
		t.Fatal(err)
	}
	out := expectRun(t, "audit . --format json", 2,
		`"journeys_audited": 1,`, "aliases expand", "64 levels", "10,000 levels", "binary", "8 MiB", "cut short")
	if got := strings.Count(out, `"L000"`); got != 6 {
		t.Errorf("%d files were refused:\n%s", got, out)
	}
}
