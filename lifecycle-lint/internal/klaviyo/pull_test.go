package klaviyo_test

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/lifecycle/lifecycle-lint/internal/export"
	"example.com/lifecycle/lifecycle-lint/internal/klaviyo"
	"example.com/lifecycle/pkg/apitest"
	rest "example.com/lifecycle/pkg/klaviyo"
)

// account serves one flow a page, throttles every third call, and shuffles what Klaviyo leaves unordered.
type account struct {
	sync.Mutex
	flows  [][2]string // id and name
	status map[string]int
	calls  int
}

func resource(kind, id, attributes string) string {
	return fmt.Sprintf(`{"type":%q,"id":%q,"attributes":{%s},"links":{"self":"x:y"}}`, kind, id, attributes)
}

func (a *account) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	a.Lock()
	defer a.Unlock()
	w.Header().Set("Content-Type", "application/vnd.api+json")
	a.calls++
	list := func(next string, items ...string) {
		fmt.Fprintf(w, `{"data":[%s],"links":{"self":"x:y"%s}}`, strings.Join(items, ","), next)
	}
	find := func(id string) int { return slices.IndexFunc(a.flows, func(f [2]string) bool { return f[0] == id }) }
	switch path := r.URL.Path; {
	case r.Method != http.MethodGet:
		w.WriteHeader(http.StatusUnauthorized)
	case a.calls%3 == 0:
		w.Header().Set("Retry-After", "0")
		w.WriteHeader(http.StatusTooManyRequests)
	case a.status[path] != 0:
		w.WriteHeader(a.status[path])
	case path == "/api/metrics":
		list("", resource("metric", "M1", `"name":"Checkout Started"`), resource("metric", "M2", `"name":"Unused"`))
	case path == "/api/lists", path == "/api/segments":
		list("")
	case path == "/api/flows":
		i, next := max(find(r.URL.Query().Get("page[cursor]")), 0), ""
		if i+1 < len(a.flows) {
			next = fmt.Sprintf(`,"next":"http://%s/api/flows?page[cursor]=%s"`, r.Host, a.flows[i+1][0])
		}
		list(next, resource("flow", a.flows[i][0], fmt.Sprintf(`"name":%q`, a.flows[i][1])))
	default:
		flow := a.flows[find(filepath.Base(path))]
		actions := []string{
			`{"id":"9","type":"time-delay","data":{"unit":"hours","value":4},"links":{"next":"10"}}`,
			`{"id":"10","type":"send-webhook","data":{"message":{"url":"https://hook.example/SECRET","headers":{"X-Key":"SECRET"},"body":"SECRET"}}}`,
		}
		if a.calls%2 == 0 {
			slices.Reverse(actions)
		}
		definition := ""
		if r.URL.Query().Get("additional-fields[flow]") == "definition" {
			definition = `,"definition":{"triggers":[{"type":"metric","id":"M1"}],"entry_action_id":"9","actions":[` + strings.Join(actions, ",") + `]}`
		}
		fmt.Fprintf(w, `{"data":%s}`, resource("flow", flow[0],
			fmt.Sprintf(`"name":%q,"status":"live","updated":"2027-01-04T10:00:%02dZ"%s`, flow[1], a.calls%60, definition)))
	}
}

func (a *account) pull(t *testing.T, dir string) (*klaviyo.Pulled, error) {
	t.Helper()
	server := apitest.Serve(t, apitest.Klaviyo, a, "/api/lists", "/api/segments")
	defer server.Close()
	client, err := rest.New(rest.Config{Key: "pk_sample", BaseURL: server.URL, Impatient: true})
	if err != nil {
		t.Fatal(err)
	}
	return klaviyo.Pull(t.Context(), client, dir, func(int, int) {})
}

func TestPull(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "flows")
	a := &account{flows: [][2]string{{"Aa1", "Carrinho / ../ação"}, {"Bb2", "Welcome"}, {"Cc3", "Sunset"}}}
	expect := func(want klaviyo.Pulled) {
		t.Helper()
		got, err := a.pull(t, dir)
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(&want, got); diff != "" {
			t.Fatal(diff)
		}
	}
	names := []string{"carrinho-acao-Aa1.json", "welcome-Bb2.json", "sunset-Cc3.json"}
	expect(klaviyo.Pulled{Written: names})
	a.calls++
	expect(klaviyo.Pulled{Unchanged: names})

	text, _ := os.ReadFile(filepath.Join(dir, names[0]))
	if strings.Contains(string(text), "SECRET") || strings.Contains(string(text), "Unused") {
		t.Errorf("the file holds too much:\n%s", text)
	}
	file, err := export.Read(names[0], text)
	if err != nil || file.Journeys[0].Entry.Event != "metric:Checkout Started" || !file.Journeys[0].Live() {
		t.Fatalf("read back: %+v, %v", file, err)
	}

	a.flows = [][2]string{a.flows[0], {"Bb2", "Boas-vindas"}}
	expect(klaviyo.Pulled{Unchanged: names[:1], Written: []string{"boas-vindas-Bb2.json"}, Stale: names[2:]})
	if entries, _ := os.ReadDir(dir); len(entries) != 3 {
		t.Errorf("after a rename the folder holds %v", entries)
	}
}

func TestPullPastFailures(t *testing.T) {
	a := &account{
		flows:  [][2]string{{"Aa1", "Cart"}, {"Bb2", "Welcome"}},
		status: map[string]int{"/api/flows/Aa1": http.StatusBadRequest, "/api/lists": http.StatusForbidden},
	}
	got, err := a.pull(t, t.TempDir())
	if err != nil || len(got.Failed) != 1 || len(got.Unnamed) != 1 || len(got.Written) != 1 {
		t.Errorf("got %+v, %v", got, err)
	}
	a.status["/api/flows"] = http.StatusUnauthorized
	if _, err := a.pull(t, t.TempDir()); !errors.Is(err, rest.ErrAuth) {
		t.Errorf("with a bad key: %v", err)
	}
}
