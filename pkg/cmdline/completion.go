package cmdline

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"example.com/lifecycle/pkg/suggest"
)

// Each script hands the finished words to the hidden command below, and leaves
// file names to the shell. The library's own protocol is not used, because it
// runs the command for real when the line holds "--".
var completionScripts = map[string]string{
	"bash": `_FUNC() {
  mapfile -t COMPREPLY < <(compgen -W "$(TOOL __complete -- "${COMP_WORDS[@]:1:COMP_CWORD}")" -- "${COMP_WORDS[COMP_CWORD]}")
}
complete -o default -F _FUNC TOOL
`,
	"zsh": `#compdef TOOL
_FUNC() {
  local -a found=(${(f)"$(TOOL __complete -- "${(@)words[2,CURRENT]}")"})
  compadd -a found || _files
}
compdef _FUNC TOOL
`,
	"fish": `complete -c TOOL -a '(TOOL __complete -- (commandline -opc)[2..] (commandline -ct | string collect -a))'
`,
}

func completionCommands() []*cli.Command {
	return []*cli.Command{{
		Name:        "completion",
		Usage:       "print the shell completion script",
		ArgsUsage:   "bash|zsh|fish",
		Description: "Load it from your shell's start-up file, with source <(...) in bash and zsh or ... | source in fish.",
		Action:      printCompletionScript,
	}, {
		Name:      "__complete",
		Hidden:    true,
		ArgsUsage: "WORD...",
		Action: func(c *cli.Context) error {
			_, err := fmt.Fprintln(c.App.Writer, strings.Join(completions(c.App, c.Args().Slice()), "\n"))
			return err
		},
	}}
}

func printCompletionScript(c *cli.Context) error {
	shell := c.Args().First()
	script, ok := completionScripts[shell]
	if !ok {
		return fmt.Errorf("unknown shell %q%s", shell, suggest.Hint(shell, slices.Sorted(maps.Keys(completionScripts))))
	}
	names := strings.NewReplacer("TOOL", c.App.Name, "FUNC", strings.ReplaceAll(c.App.Name, "-", "_"))
	_, err := names.WriteString(c.App.Writer, script)
	return err
}

// completions lists what may stand in place of the last of words.
func completions(app *cli.App, words []string) []string {
	flags, commands := app.Flags, app.Commands
	previous, current := "", ""
	for _, word := range words {
		if command := findCommand(commands, current); command != nil {
			flags, commands = command.Flags, command.Subcommands
		}
		previous, current = current, word
	}
	if looksLikeFlag(previous) && takesValue(flags, previous) {
		flag, _ := findFlag(flags, previous).(choiceFlag)
		return flag.choices
	}
	if strings.HasPrefix(current, "-") {
		return flagNames(flags)
	}
	return commandNames(commands)
}
