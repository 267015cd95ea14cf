// Package doctest runs the commands in Markdown pages, so that the docs cannot drift.
//
// A "console" block holds "$ command" lines, each followed by its output and errors.
// "..." elides output, and "# exit 1" after a command gives its status. A block whose
// fence says "file=NAME" is saved under that name. A page runs from top to bottom in
// its own empty folder, and keeps its working folder and exported variables.
package doctest

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/lifecycle/pkg/testenv"
	"example.com/lifecycle/pkg/textfile"
)

// Params say which pages to run, and how.
type Params struct {
	Pages []string // globs
	Tools []string // modules to build and put on PATH; "go run ./TOOL" runs the same binary
	// Setup prepares a page's folder and servers, and returns variables for its commands. It may be nil.
	Setup func(t *testing.T, page, dir string) (env []string)
}

// Run runs each page as a parallel subtest. Under -short it skips, since it builds the tools.
func Run(t *testing.T, params Params) {
	t.Helper()
	if testing.Short() {
		t.Skip("builds the tools")
	}
	testenv.Program(t, "bash")
	bin := t.TempDir()
	for _, tool := range params.Tools {
		if output, err := exec.Command("go", "build", "-C", filepath.Join(testenv.Root(t), tool), "-o", bin, ".").CombinedOutput(); err != nil {
			t.Fatalf("build %s: %v\n%s", tool, err, output)
		}
	}
	for _, glob := range params.Pages {
		pages, err := filepath.Glob(glob)
		if err != nil || len(pages) == 0 {
			t.Fatalf("no page matches %s", glob)
		}
		for _, page := range pages {
			text, err := os.ReadFile(page)
			if err != nil {
				t.Fatal(err)
			}
			steps := parse(string(text))
			if !slices.ContainsFunc(steps, func(s step) bool { return s.command != "" }) {
				continue
			}
			t.Run(strings.TrimLeft(page, "./"), func(t *testing.T) {
				t.Parallel()
				runPage(t, params, bin, page, steps)
			})
		}
	}
}

func runPage(t *testing.T, params Params, bin, page string, steps []step) {
	dir, home := t.TempDir(), t.TempDir()
	// The reader's own keys and settings must not reach a page, or it could spend money.
	env := []string{
		"PATH=" + bin + string(os.PathListSeparator) + os.Getenv("PATH"), "HOME=" + home, "LANG=C.UTF-8",
		"GIT_AUTHOR_NAME=docs", "GIT_AUTHOR_EMAIL=docs@example.com",
		"GIT_COMMITTER_NAME=docs", "GIT_COMMITTER_EMAIL=docs@example.com",
		"DOCTEST_STATE=" + filepath.Join(home, "state"),
	}
	if params.Setup != nil {
		env = append(env, params.Setup(t, page, dir)...)
	}
	for _, step := range steps {
		if step.file != "" {
			if err := textfile.Write(filepath.Join(dir, step.file), []byte(step.text)); err != nil {
				t.Fatal(err)
			}
			continue
		}
		output, exit := runCommand(t, step.command, dir, env)
		if exit != step.exit {
			t.Fatalf("%s:%d: %s\nended with %d, and the page says %d:\n%s", page, step.line, step.command, exit, step.exit, output)
		}
		if !matches(step.text, output) {
			t.Errorf("%s:%d: %s\nprinted:\n%s\nand the page shows:\n%s", page, step.line, step.command, output, step.text)
		}
	}
}

// prelude carries the shell's state from one command to the next.
const prelude = `set -o pipefail
go() { if [ "$1" = run ]; then "${2#./}" "${@:3}"; else command go "$@"; fi; }
[ ! -f "$DOCTEST_STATE" ] || . "$DOCTEST_STATE"
trap '{ export -p; printf "cd %q\n" "$PWD"; } >"$DOCTEST_STATE"' EXIT
`

func runCommand(t *testing.T, command, dir string, env []string) (output string, exit int) {
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()
	shell := exec.CommandContext(ctx, "bash", "-c", prelude+command)
	shell.Dir, shell.Env, shell.WaitDelay = dir, env, time.Second
	printed, err := shell.CombinedOutput()
	if _, ran := errors.AsType[*exec.ExitError](err); err != nil && !ran {
		t.Fatalf("%s: %v\n%s", command, err, printed)
	}
	return string(printed), shell.ProcessState.ExitCode()
}
