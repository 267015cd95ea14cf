// Package lenses holds the lenses that are built into the binary, with their fixtures.
package lenses

import "embed"

// Files are laid out as a user's own lenses would be.
//
//go:embed *.yaml fixtures
var Files embed.FS
