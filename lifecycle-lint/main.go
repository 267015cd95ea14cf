// Command lifecycle-lint audits customer journeys, alone and as a portfolio.
package main

import (
	"example.com/lifecycle/lifecycle-lint/internal/cli"
	"example.com/lifecycle/pkg/cmdline"
)

func main() {
	cmdline.PaceCollector(240 << 20)
	cmdline.Main(cli.Run)
}
