package main

import (
	"os"
	"path/filepath"
	"testing"

	"example.com/lifecycle/pkg/doctest"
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
			return nil
		},
	})
}
