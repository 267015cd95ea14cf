package cmdline

import (
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"example.com/lifecycle/pkg/suggest"
)

// flagsFirst rewrites a command line as commands, flags, "--", arguments.
// The library stops reading flags at the first argument, and would take
// "audit dir --format json" for three paths.
func flagsFirst(args []string, flags []cli.Flag, commands []*cli.Command) []string {
	path := []string{args[0]}
	var options, operands []string
	everyFlag := allFlags(flags, commands)
	for rest := args[1:]; len(rest) > 0; {
		word := rest[0]
		rest = rest[1:]
		command := findCommand(commands, word)
		switch {
		case word == "--":
			operands, rest = append(operands, rest...), nil
		case word == "-h" || word == "--help":
			return append(path, word)
		case looksLikeFlag(word):
			options = append(options, word)
			if !takesValue(everyFlag, word) {
				continue
			}
			if len(rest) == 0 {
				return slices.Concat(path, options) // the library reports the missing value
			}
			options, rest = append(options, rest[0]), rest[1:]
		case command != nil && len(operands) == 0:
			path, commands = append(path, word), command.Subcommands
			everyFlag = allFlags(command.Flags, commands)
		case len(path) == 1 && word == "help":
			rest = append(slices.Clone(rest), "--help")
		case len(path) == 1 && len(commands) > 0:
			return append(path, word) // a mistyped command matters more than its flags
		default:
			operands = append(operands, word)
		}
	}
	return slices.Concat(path, options, []string{"--"}, operands)
}

// looksLikeFlag tells a flag from text that opens with a dash, such as a SQL comment.
func looksLikeFlag(word string) bool {
	name, _, _ := strings.Cut(word, "=")
	return len(name) > 1 && name[0] == '-' && !strings.ContainsAny(name, " \n")
}

// allFlags includes the flags of the commands below, which may be typed ahead of their command.
func allFlags(own []cli.Flag, commands []*cli.Command) []cli.Flag {
	flags := slices.Clone(own)
	for _, command := range commands {
		flags = append(flags, allFlags(command.Flags, command.Subcommands)...)
	}
	return flags
}

func findCommand(commands []*cli.Command, name string) *cli.Command {
	for _, command := range commands {
		if command.HasName(name) {
			return command
		}
	}
	return nil
}

func findFlag(flags []cli.Flag, word string) cli.Flag {
	for _, flag := range flags {
		if slices.Contains(flag.Names(), strings.TrimLeft(word, "-")) {
			return flag
		}
	}
	return nil
}

func takesValue(flags []cli.Flag, word string) bool {
	flag, ok := findFlag(flags, word).(cli.DocGenerationFlag)
	return ok && flag.TakesValue()
}

func flagNames(flags []cli.Flag) []string {
	names := make([]string, len(flags))
	for i, flag := range flags {
		names[i] = "--" + flag.Names()[0]
	}
	return names
}

func usageError(c *cli.Context, err error, _ bool) error {
	typed, unknown := strings.CutPrefix(err.Error(), "flag provided but not defined: ")
	if !unknown {
		return Usage(c, "%v", err)
	}
	typed = "--" + strings.TrimLeft(typed, "-")
	if name, ok := suggest.Nearest(typed, flagNames(c.Command.Flags)); ok {
		return fmt.Errorf("unknown flag %s; did you mean %s?", typed, name)
	}
	return Usage(c, "unknown flag %s", typed)
}
