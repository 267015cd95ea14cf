package agent_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"example.com/lifecycle/lentes/internal/agent"
)

type borrowed struct {
	Message  string
	Tools    []agent.Tool
	History  []agent.Turn
	Calls    []agent.Call
	Rejected []agent.Rejection
}

func withExternal(t *testing.T, answer func(borrowed) string) *agent.Conversation {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request borrowed
		if err := json.NewDecoder(r.Body).Decode(&request); err != nil || r.Header.Get("Authorization") != "Bearer token" || len(request.Tools) != 8 {
			t.Errorf("bad request: %v, %v, %+v", err, r.Header, request)
		}
		_, _ = io.WriteString(w, answer(request))
	}))
	t.Cleanup(server.Close)
	external, err := agent.NewExternal(server.URL+"/agent?key=secret", "token")
	if err != nil || strings.Contains(external.Name(), "secret") {
		t.Fatal(err, external)
	}
	return open(t, liveDesk(&till{}), "demo-1", external)
}

func TestAnExternalAgentBorrowsTheGuardedTools(t *testing.T) {
	conv := withExternal(t, func(r borrowed) string {
		switch {
		case len(r.Calls) == 0:
			return `{"calls":[{"tool":"start_return","args":` + sneakers + `},{"tool":"get_profile"}]}`
		case len(r.Rejected) == 0:
			return `{"reply":{"text":"See this.","sources":["invented"]}}`
		case len(r.History) == 0:
			return `{"reply":{"text":"` + string(r.Calls[0].Refused) + `"}}`
		}
		return `{"reply":{"text":"Done.","sources":[]}}`
	})
	first, second := say(t, conv, "I want to return my sneakers"), say(t, conv, "yes")
	if !strings.HasPrefix(first.Reply.Text, "needs_confirmation Can you confirm") || !first.Reply.TextOnly || len(first.Writes) > 0 {
		t.Errorf("first turn: %s", asJSON(first))
	}
	if second.Reply.TextOnly || len(second.Writes) != 1 {
		t.Errorf("second turn: %s", asJSON(second))
	}
}

func TestABrokenContractIsAnError(t *testing.T) {
	for _, body := range []string{``, `<html>`, `{}`, `{"text":"hi"}`, `{"reply":"hi"}`, `{"reply":{"text":"a"},"calls":[{"tool":"get_orders"}]}`} {
		_, err := withExternal(t, func(borrowed) string { return body }).Say(t.Context(), "hi")
		if err == nil || !strings.Contains(err.Error(), "must answer either") || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s gave %v", body, err)
		}
	}
}
