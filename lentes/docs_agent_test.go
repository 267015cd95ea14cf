package main

import (
	"bufio"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"example.com/lifecycle/lentes/internal/agent"
	"example.com/lifecycle/lentes/internal/agent/offline"
	"example.com/lifecycle/lentes/internal/braintrust/braintrusttest"
	"example.com/lifecycle/lentes/internal/klaviyo/klaviyotest"
	"example.com/lifecycle/lentes/internal/knowledge"
	"example.com/lifecycle/lentes/internal/site"
	"example.com/lifecycle/lentes/internal/store/storetest"
	"example.com/lifecycle/pkg/testenv"
)

func braintrustPage(t *testing.T, _ string) []string { return braintrusttest.New(t).Env() }

// klaviyoPage puts the test's MCP server first on PATH, as uvx.
func klaviyoPage(t *testing.T, _ string) []string {
	account, bin := klaviyotest.New(t), t.TempDir()
	for name, text := range map[string]string{
		"uvx":     "#!/bin/sh\nexec '" + strings.Join(account.Command(), "' '") + "'\n",
		"profile": fmt.Sprintf("PATH='%s':$PATH\n", bin),
	} {
		if err := os.WriteFile(filepath.Join(bin, name), []byte(text), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	return append(account.Env(), "BASH_ENV="+filepath.Join(bin, "profile"))
}

func sitePage(t *testing.T, _ string) []string {
	testenv.Program(t, "curl")
	testenv.Program(t, "python3")
	db, secret := storetest.Open(t, storetest.SQLite(t)), strings.Repeat("s", 32)
	desk, err := agent.DemoDesk(t.Context(), db, knowledge.New(db))
	if err != nil {
		t.Fatal(err)
	}
	endpoint, err := site.NewEndpoint(agent.Chats{Desk: desk, Agent: offline.Agent{}, Records: agent.Records{DB: db}}, secret, func(err error) { t.Error(err) })
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(endpoint)
	t.Cleanup(server.Close)
	return []string{"LENTES_URL=" + server.URL, "LENTES_SITE_SECRET=" + secret}
}

// ownAgentPage runs the page's own example.
func ownAgentPage(t *testing.T, page string) []string {
	text, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	_, example, _ := strings.Cut(string(text), "file=agent.py\n")
	example, _, _ = strings.Cut(example, "```")
	python := exec.CommandContext(t.Context(), testenv.Program(t, "python3"), "-c", example)
	printed, err := python.StdoutPipe()
	if err == nil {
		err = python.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = python.Wait() }) // killed when the test ends
	address, err := bufio.NewReader(printed).ReadString('\n')
	if err != nil {
		t.Fatalf("the example printed no address: %v", err)
	}
	return []string{"AGENT_URL=" + strings.TrimSpace(address)}
}
