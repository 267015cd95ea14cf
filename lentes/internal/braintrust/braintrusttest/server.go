// Package braintrusttest is a loopback Braintrust, held to its OpenAPI document.
package braintrusttest

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strings"
	"sync"
	"testing"

	"example.com/lifecycle/pkg/apitest"
)

// Key is the one key that the server takes.
const Key = "braintrust-test-key"

// Row is the part of a stored row that tests look at.
type Row struct {
	ID      string
	Input   json.RawMessage
	Output  json.RawMessage
	Scores  map[string]float64
	Root    string   `json:"root_span_id"`
	Parents []string `json:"span_parents"`
}

// Object is a project, a dataset or an experiment.
type Object struct {
	ID, Kind, Name string
	Base           string `json:"base_exp_id"`
	Rows           map[string]Row
}

// Server keeps what it is sent. Read its fields only between requests.
type Server struct {
	URL string
	// Fail, when set, can answer the nth request with a status. With acted, the
	// request takes effect first, as when a reply is lost.
	Fail    func(n int) (status int, acted bool)
	Objects []*Object
	// Requests are the paths and bodies received.
	Requests []string

	mu sync.Mutex
}

// New starts a server that stops with the test.
func New(t testing.TB) *Server {
	t.Helper()
	s := &Server{}
	s.URL = apitest.Serve(t, apitest.Braintrust, s).URL
	return s
}

// Env points a command at the server.
func (s *Server) Env() []string {
	return []string{"BRAINTRUST_API_URL=" + s.URL, "BRAINTRUST_API_KEY=" + Key}
}

// All lists the objects of a kind, oldest first.
func (s *Server) All(kind string) (found []*Object) {
	for _, o := range s.Objects {
		if o.Kind == kind {
			found = append(found, o)
		}
	}
	return found
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	body, _ := io.ReadAll(r.Body)
	s.Requests = append(s.Requests, r.URL.Path+" "+string(body))
	status, acted := 0, false
	if r.Header.Get("Authorization") != "Bearer "+Key {
		status = http.StatusUnauthorized
	} else if s.Fail != nil {
		status, acted = s.Fail(len(s.Requests))
	}
	var reply string
	if status == 0 || acted {
		reply = s.act(strings.Split(r.URL.Path, "/")[2:], body)
	}
	switch {
	case status != 0:
		w.Header().Set("Retry-After", "0.001")
		http.Error(w, http.StatusText(status), status)
	case reply == "":
		http.Error(w, "no such object or row", http.StatusBadRequest)
	default:
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, reply)
	}
}

func (s *Server) act(path []string, body []byte) string {
	if len(path) == 1 {
		return fmt.Sprintf(`{"id":%[1]q,"org_id":%[1]q,"project_id":%[1]q,"name":"","url_slug":"","public":false}`, s.ensure(path[0], body).ID)
	}
	var sent struct{ Events, Feedback []Row }
	_ = json.Unmarshal(body, &sent)
	for _, o := range s.All(path[0]) {
		if o.ID != path[1] {
			continue
		}
		for _, row := range sent.Events {
			o.Rows[row.ID] = row
		}
		for _, item := range sent.Feedback {
			if o.Rows[item.ID].Scores == nil {
				return ""
			}
			maps.Copy(o.Rows[item.ID].Scores, item.Scores)
		}
		return `{"row_ids":[],"status":"success"}`
	}
	return ""
}

func (s *Server) ensure(kind string, body []byte) *Object {
	made := &Object{Kind: kind, ID: fmt.Sprintf("00000000-0000-4000-8000-%012d", len(s.Objects)), Rows: map[string]Row{}}
	_ = json.Unmarshal(body, made)
	for _, o := range s.All(kind) {
		if o.Name == made.Name {
			return o
		}
	}
	s.Objects = append(s.Objects, made)
	return made
}
