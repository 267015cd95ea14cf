// Package klaviyotest is a made-up Klaviyo account: a loopback REST API held to
// the OpenAPI document, and an MCP server on stdio that reads from it.
package klaviyotest

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"example.com/lifecycle/pkg/apitest"
)

// The account's two keys. The first cannot write.
const (
	ReadKey  = "pk_read_test"
	WriteKey = "pk_write_test"
)

// pageSize is small, so that every list has pages.
const pageSize = 2

type object = map[string]any

// Account is a running account. Read its fields only between requests.
type Account struct {
	URL string
	// Fail, when set, can answer a request with a status. With acted, the
	// request takes effect first, as when a reply is lost.
	Fail func(*http.Request) (status int, acted bool)
	// Posts are the paths and bodies of every write attempted.
	Posts []string
	// Events are the bodies of the events kept, by unique_id; Codes are coupon codes' ids.
	Events map[string]string
	Codes  []string
	// Environs are the environments that MCP servers were started in.
	Environs []string

	mu        sync.Mutex
	resources map[string][]object
}

// New starts an account that holds the sample data, and stops with the test.
func New(t testing.TB) *Account {
	t.Helper()
	a := &Account{Events: map[string]string{}, resources: sample(t)}
	a.URL = apitest.Serve(t, apitest.Klaviyo, a, "/environ").URL
	return a
}

// Command starts the account's MCP server, which is the test binary itself. A
// quirk is "writable", "unfiltered" or "mortal".
func (a *Account) Command(quirks ...string) []string {
	self, _ := os.Executable()
	return append([]string{self, serveArgument, a.URL}, quirks...)
}

// Env gives a command the account's address and keys.
func (a *Account) Env() []string {
	return []string{"KLAVIYO_BASE_URL=" + a.URL, "KLAVIYO_API_KEY=" + ReadKey, "KLAVIYO_WRITE_KEY=" + WriteKey}
}

func (a *Account) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	a.mu.Lock()
	defer a.mu.Unlock()
	body, _ := io.ReadAll(r.Body)
	if r.URL.Path == "/environ" {
		a.Environs = append(a.Environs, string(body))
		return
	}
	status, reply := a.respond(r, body)
	w.Header().Set("Content-Type", "application/vnd.api+json")
	if status >= http.StatusBadRequest {
		w.Header().Set("Retry-After", "0")
		reply = object{"errors": []object{{"detail": http.StatusText(status)}}}
	}
	w.WriteHeader(status)
	if reply != nil {
		_ = json.NewEncoder(w).Encode(reply)
	}
}

func (a *Account) respond(r *http.Request, body []byte) (int, object) {
	act := func() (int, object) { return a.read(r) }
	if r.Method == http.MethodPost {
		a.Posts = append(a.Posts, r.URL.Path+" "+string(body))
		act = func() (int, object) { return a.write(r.URL.Path, body) }
	}
	key := strings.TrimPrefix(r.Header.Get("Authorization"), "Klaviyo-API-Key ")
	if key != WriteKey && (key != ReadKey || r.Method != http.MethodGet) {
		return http.StatusForbidden, nil
	}
	if a.Fail != nil {
		if status, acted := a.Fail(r); status != 0 {
			if acted {
				act()
			}
			return status, nil
		}
	}
	return act()
}

func (a *Account) write(path string, body []byte) (int, object) {
	var sent struct {
		Data struct {
			Attributes struct {
				UniqueID string `json:"unique_id"`
				Code     string `json:"unique_code"`
			}
			Relationships struct {
				Coupon struct{ Data struct{ ID string } }
			}
		}
	}
	_ = json.Unmarshal(body, &sent)
	if path == "/api/events" {
		a.Events[sent.Data.Attributes.UniqueID] = string(body)
		return http.StatusAccepted, nil
	}
	id := sent.Data.Relationships.Coupon.Data.ID + "-" + sent.Data.Attributes.Code
	if slices.Contains(a.Codes, id) {
		return http.StatusConflict, nil
	}
	code := resource("coupon-code", id, object{})
	a.Codes, a.resources["coupon-codes"] = append(a.Codes, id), append(a.resources["coupon-codes"], code)
	return http.StatusOK, object{"data": code}
}

var equalsFilter = regexp.MustCompile(`equals\((\w+?)(?:_id)?,"([^"]*)"\)`)

func (a *Account) read(r *http.Request) (int, object) {
	collection, id, one := strings.Cut(strings.TrimPrefix(r.URL.Path, "/api/"), "/")
	query := r.URL.Query()
	found := slices.DeleteFunc(append([]object{}, a.resources[collection]...), func(o object) bool {
		for _, f := range equalsFilter.FindAllStringSubmatch(query.Get("filter"), -1) {
			if dig(o, "attributes", f[1]) != f[2] && dig(o, "relationships", f[1], "data", "id") != f[2] {
				return true
			}
		}
		return one && o["id"] != id
	})
	if one && len(found) == 0 {
		return http.StatusNotFound, nil
	} else if one {
		return http.StatusOK, object{"data": found[0]}
	}
	start, _ := strconv.Atoi(query.Get("page[cursor]"))
	end := min(start+pageSize, len(found))
	links := object{"self": a.URL + r.URL.Path}
	if end < len(found) {
		query.Set("page[cursor]", strconv.Itoa(end))
		links["next"] = fmt.Sprint(a.URL, r.URL.Path, "?", query.Encode())
	}
	reply := object{"data": found[start:end], "links": links}
	if query.Get("include") == "variants" {
		reply["included"] = slices.DeleteFunc(slices.Clone(a.resources["catalog-variants"]), func(v object) bool {
			return !slices.ContainsFunc(found[start:end], func(item object) bool { return item["id"] == dig(v, "relationships", "item", "data", "id") })
		})
	}
	return http.StatusOK, reply
}

func dig(value any, path ...string) any {
	for _, key := range path {
		inner, _ := value.(object)
		value = inner[key]
	}
	return value
}

func resource(kind, id string, attributes object) object {
	return object{"type": kind, "id": id, "attributes": attributes, "links": object{"self": "https://klaviyo.example/"}}
}
