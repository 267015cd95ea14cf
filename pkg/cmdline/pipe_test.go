//go:build unix

package cmdline_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"testing"

	"github.com/urfave/cli/v2"

	"example.com/lifecycle/pkg/cmdline"
)

func TestAClosedPipeLetsACommandCleanUp(t *testing.T) {
	if scratch := os.Getenv("CMDLINE_TEST_SCRATCH"); scratch != "" {
		cmdline.Main(func(ctx context.Context, _ []string, streams cmdline.Streams) int {
			write := &cli.Command{Name: "write", Action: func(c *cli.Context) error {
				defer os.Remove(scratch)
				_, err := fmt.Fprintln(c.App.Writer, "a row")
				return err
			}}
			return cmdline.Run(ctx, &cli.App{Name: "tool", Commands: []*cli.Command{write}}, []string{"tool", "write"}, streams)
		})
	}
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer writer.Close()
	_ = reader.Close()
	scratch := t.TempDir()
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env, child.Stdout = append(os.Environ(), "CMDLINE_TEST_SCRATCH="+scratch), writer
	_ = child.Run() // its exit code is checked
	if _, err := os.Stat(scratch); !errors.Is(err, os.ErrNotExist) || child.ProcessState.ExitCode() != cmdline.ExitClosedPipe {
		t.Errorf("%s; looking for the scratch folder gave %v", child.ProcessState, err)
	}
}
