// Command lentes scores versioned prompts and rehearses a customer agent.
package main

import (
	"example.com/lifecycle/lentes/internal/cli"
	"example.com/lifecycle/pkg/cmdline"
)

func main() { cmdline.Main(cli.Run) }
