package cmdline_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/urfave/cli/v2"

	"example.com/lifecycle/pkg/cmdline"
)

func run(ctx context.Context, args ...string) (code int, stdout, stderr string) {
	echo := func(c *cli.Context) error {
		_, err := fmt.Fprintf(c.App.Writer, "%s %s %q", cmdline.Format(c), cmdline.Lang(c), c.Args().Slice())
		return err
	}
	flags := func() []cli.Flag { return []cli.Flag{cmdline.FormatFlag("text", "json"), cmdline.LangFlag()} }
	app := &cli.App{Name: "tool", Commands: []*cli.Command{
		{Name: "audit", ArgsUsage: "PATH...", Flags: flags(), Action: echo},
		{Name: "runs", Subcommands: []*cli.Command{{Name: "list", Flags: flags(), Action: echo}}},
		{Name: "no", Action: func(*cli.Context) error { return cmdline.ErrVerdict }},
		{Name: "broken", Action: func(*cli.Context) error { return errors.New("cannot") }},
		{Name: "panics", Action: func(*cli.Context) error { panic("oops") }},
	}}
	var out, diagnostics strings.Builder
	code = cmdline.Run(ctx, app, append([]string{"tool"}, args...), cmdline.Streams{Out: &out, Err: &diagnostics})
	return code, out.String(), diagnostics.String()
}

func TestRun(t *testing.T) {
	t.Setenv("LIFECYCLE_LANG", "")
	for _, c := range []struct {
		line           string
		code           int
		stdout, stderr string
	}{
		{"audit a --format JSON b", 0, `json pt ["a" "b"]`, ""},
		{"--lang en audit help - audit", 0, `text en ["help" "-" "audit"]`, ""},
		{"audit --format=json -- --lang", 0, `json pt ["--lang"]`, ""},
		{"runs --format json list", 0, `json pt []`, ""},
		{"audit a --help", 0, "tool audit [command options] PATH...", ""},
		{"help audit", 0, "tool audit [command options] PATH...", ""},
		{"--version", 0, "tool version " + cmdline.Version(), ""},
		{"audit a --format", 2, "", "flag needs an argument"},
		{"audit --format jsno", 2, "", `did you mean "json"?`},
		{"audit --fromat json", 2, "", "did you mean --format?"},
		{"audit --lang fr", 2, "", "use pt or en"},
		{"adit", 2, "", `did you mean "audit"?`},
		{"adit --format json", 2, "", `did you mean "audit"?`},
		{"runs", 2, "", "runs needs a command; use one of: list"},
		{"runs list extra", 2, "", `unexpected argument "extra"; see 'tool runs list --help'`},
		{"no", 1, "", ""},
		{"broken", 2, "", "tool: cannot"},
		{"panics", 2, "", "internal error: oops"},
		{"completion bash", 0, "complete -o default -F _tool tool", ""},
		{"__complete -- runs l", 0, "list\n", ""},
		{"__complete -- audit a --f", 0, "--format\n--lang\n", ""},
		{"__complete -- audit --format j", 0, "text\njson\n", ""},
	} {
		code, stdout, stderr := run(t.Context(), strings.Fields(c.line)...)
		if code != c.code || !shows(stdout, c.stdout) || !shows(stderr, c.stderr) {
			t.Errorf("%s: exit %d\nstdout: %s\nstderr: %s", c.line, code, stdout, stderr)
		}
	}
}

func shows(stream, want string) bool {
	return strings.Contains(stream, want) && (want != "" || stream == "")
}

func TestTextThatOpensWithADashIsAnArgument(t *testing.T) {
	if code, stdout, _ := run(t.Context(), "audit", "-- note\nSELECT 1"); code != 0 || !strings.Contains(stdout, "SELECT") {
		t.Errorf("exit %d: %s", code, stdout)
	}
}

func TestAnInterruptIsNeverSuccess(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	interrupt()
	if code, _, _ := run(ctx, "audit"); code != cmdline.ExitInterrupted {
		t.Errorf("exit %d", code)
	}
}

func TestPrintableDisarmsEscapes(t *testing.T) {
	if got := cmdline.Printable("a\x1b[2J\r\n\tb\u009b"); got != "a\uFFFD[2J\n\tb\uFFFD" {
		t.Errorf("%q", got)
	}
}

func ExampleTable() {
	fmt.Print(cmdline.Table("lr", [][]string{{"ação", "1"}, {"retenção", "120"}}))
	// Output:
	// ação        1
	// retenção  120
}
