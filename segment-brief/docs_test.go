package main

import (
	"testing"

	"example.com/lifecycle/pkg/doctest"
)

func TestDocs(t *testing.T) {
	doctest.Run(t, doctest.Params{Pages: []string{"README.md", "docs/*.md"}, Tools: []string{"segment-brief", "lifecycle-lint"}})
}
