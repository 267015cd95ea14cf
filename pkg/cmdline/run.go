// Package cmdline gives the three tools one manner: flags in any position,
// the same exit codes, and the same treatment of terminals.
package cmdline

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/urfave/cli/v2"

	"example.com/lifecycle/pkg/suggest"
)

// The exit codes.
const (
	ExitOK          = 0   // done, and it holds
	ExitVerdict     = 1   // done, and the verdict is no
	ExitFailure     = 2   // it could not be done
	ExitInterrupted = 130 // stopped by a signal
	ExitClosedPipe  = 141 // nobody reads the output any more
)

// A command returns one of these when its report has already told the story.
// They print nothing alone; wrapped with %w, the whole text is printed.
var (
	ErrVerdict  = errors.New("the verdict is no")
	ErrReported = errors.New("it could not be done")
)

// version is set by the release build.
var version = "0.1.0-dev"

// Version returns the version of the running tool.
func Version() string { return version }

// Streams are a command's input, results and diagnostics.
type Streams struct {
	In       io.Reader
	Out, Err io.Writer
}

// Main runs a tool on the process's arguments and streams, and exits.
func Main(run func(context.Context, []string, Streams) int) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second interrupt ends the process at once
	// Left alone, a reader such as head would kill the process before it removed its scratch files.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	os.Exit(run(ctx, os.Args, Streams{In: os.Stdin, Out: os.Stdout, Err: os.Stderr}))
}

// Run runs app and returns its exit code. Actions find the streams in c.App.Reader,
// c.App.Writer and c.App.ErrWriter, and the context in c.Context.
func Run(ctx context.Context, app *cli.App, args []string, streams Streams) (code int) {
	defer func() {
		if fault := recover(); fault != nil {
			fmt.Fprintf(streams.Err, "%s: internal error: %v; please report it, with the output under LIFECYCLE_DEBUG=1\n", app.Name, fault)
			if os.Getenv("LIFECYCLE_DEBUG") != "" {
				fmt.Fprintf(streams.Err, "%s", debug.Stack())
			}
			code = ExitFailure
		}
	}()

	prepare(app, streams)
	err := app.RunContext(ctx, flagsFirst(args, app.Flags, app.Commands))
	switch {
	case ctx.Err() != nil:
		fmt.Fprintf(streams.Err, "%s: interrupted\n", app.Name)
		return ExitInterrupted
	case err == nil:
		return ExitOK
	case readerIsGone(err):
		return ExitClosedPipe
	case err != ErrVerdict && err != ErrReported: //nolint:errorlint // a wrapped sentinel has something to say
		fmt.Fprintf(streams.Err, "%s: %v\n", app.Name, err)
	}
	if errors.Is(err, ErrVerdict) {
		return ExitVerdict
	}
	return ExitFailure
}

// readerIsGone tells a closed pipe from a dropped connection, which has the same error number.
func readerIsGone(err error) bool {
	var onFile *os.PathError
	return errors.As(err, &onFile) && onFile.Path == os.Stdout.Name() && errors.Is(onFile, syscall.EPIPE)
}

func prepare(app *cli.App, streams Streams) {
	app.Reader, app.Writer, app.ErrWriter = streams.In, streams.Out, streams.Err
	app.HelpName, app.Version = app.Name, version
	app.DisableSliceFlagSeparator = true // a path may hold a comma
	app.ExitErrHandler = func(*cli.Context, error) {}
	app.OnUsageError = usageError
	app.Action = chooseCommand
	app.Commands = append(app.Commands, completionCommands()...)
	prepareCommands(app.Commands)
}

func prepareCommands(commands []*cli.Command) {
	for _, command := range commands {
		command.OnUsageError = usageError
		command.HideHelpCommand = true // "help" may be a path
		if command.Action == nil {
			command.Action = chooseCommand
		} else if command.ArgsUsage == "" && command.UsageText == "" {
			command.Action = withoutArguments(command.Action)
		}
		prepareCommands(command.Subcommands)
	}
}

// withoutArguments keeps a stray argument from being ignored in silence.
func withoutArguments(action cli.ActionFunc) cli.ActionFunc {
	return func(c *cli.Context) error {
		if c.Args().Present() {
			return Usage(c, "unexpected argument %q", c.Args().First())
		}
		return action(c)
	}
}

// chooseCommand runs when the arguments stop short of a command that does something.
func chooseCommand(c *cli.Context) error {
	if c.Args().Present() {
		typed := c.Args().First()
		return fmt.Errorf("unknown command %q%s", typed, suggest.Hint(typed, commandNames(c.Command.Subcommands)))
	}
	if c.Command.HelpName == c.App.HelpName {
		return cli.ShowAppHelp(c)
	}
	return fmt.Errorf("%s needs a command%s", c.Command.Name, suggest.Hint("", commandNames(c.Command.Subcommands)))
}

func commandNames(commands []*cli.Command) []string {
	var names []string
	for _, command := range commands {
		if !command.Hidden {
			names = append(names, command.Name)
		}
	}
	return names
}

// Usage returns an error about how a command was called, pointing at its help.
func Usage(c *cli.Context, format string, args ...any) error {
	return fmt.Errorf("%s; see '%s --help'", fmt.Sprintf(format, args...), c.Command.HelpName)
}
