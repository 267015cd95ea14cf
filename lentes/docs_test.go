package main

import (
	"path/filepath"
	"testing"

	"example.com/lifecycle/pkg/doctest"
)

// pageSetups start the servers that a page's commands talk to, and return the
// variables that point at them.
var pageSetups = map[string]func(t *testing.T, page string) []string{
	"README.md":     lensPage,
	"comparing.md":  lensPage,
	"lenses.md":     lensPage,
	"recording.md":  lensPage,
	"braintrust.md": braintrustPage,
	"judging.md":    calibrationPage,
	"workers.md":    workersPage,
	"going-live.md": sitePage,
	"own-agent.md":  ownAgentPage,
	"shop.md":       klaviyoPage,
}

func TestDocs(t *testing.T) {
	doctest.Run(t, doctest.Params{
		Pages: []string{"README.md", "docs/*.md"},
		Tools: []string{"lentes"},
		Setup: func(t *testing.T, page, _ string) []string {
			if setup := pageSetups[filepath.Base(page)]; setup != nil {
				return setup(t, page)
			}
			return nil
		},
	})
}
