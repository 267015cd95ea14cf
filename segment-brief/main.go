// Command segment-brief turns a question and customer data into a brief and a journey.
package main

import (
	"example.com/lifecycle/segment-brief/internal/cli"
	"example.com/lifecycle/pkg/cmdline"
)

func main() { cmdline.Main(cli.Run) }
