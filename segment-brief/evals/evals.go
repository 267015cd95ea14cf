// Package evals carries the evaluation cases inside the binary.
package evals

import _ "embed"

// Cases is cases.yaml.
//
//go:embed cases.yaml
var Cases []byte
