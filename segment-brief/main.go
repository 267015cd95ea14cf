// Command segment-brief turns a question and customer data into a brief and a journey.
package main

import (
	"example.com/lifecycle/pkg/cmdline"
	"example.com/lifecycle/segment-brief/internal/cli"
)

func main() { cmdline.Main(cli.Run) }
