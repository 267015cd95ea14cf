package doctest

import (
	"regexp"
	"strconv"
	"strings"
)

// step is a file to write, when file is set, or a command to run.
type step struct {
	line    int
	file    string
	command string
	text    string // the file's content, or the output that the page shows
	exit    int
}

var (
	fileInfo   = regexp.MustCompile(`\bfile=(\S+)`)
	exitRemark = regexp.MustCompile(`#\s*exit (\d+)\s*$`)
)

func parse(page string) []step {
	var steps []step
	lines := strings.Split(page, "\n")
	for i := 0; i < len(lines); i++ {
		info := strings.TrimLeft(lines[i], "`")
		fence := strings.TrimSuffix(lines[i], info)
		if len(fence) < 3 {
			continue
		}
		first := i + 1
		for i++; i < len(lines) && lines[i] != fence; i++ {
		}
		body := lines[first:min(i, len(lines))]
		if file := fileInfo.FindStringSubmatch(info); file != nil {
			steps = append(steps, step{line: first, file: file[1], text: strings.Join(body, "\n") + "\n"})
		} else if info == "console" {
			steps = append(steps, commands(body, first+1)...)
		}
	}
	return steps
}

func commands(body []string, firstLine int) []step {
	var steps []step
	for i, line := range body {
		last := len(steps) - 1
		if command, ok := strings.CutPrefix(line, "$ "); ok {
			steps = append(steps, step{line: firstLine + i, command: command})
		} else if last >= 0 && strings.HasSuffix(steps[last].command, `\`) {
			steps[last].command += "\n" + line
		} else if last >= 0 {
			steps[last].text += line + "\n"
		}
	}
	for i := range steps {
		if remark := exitRemark.FindStringSubmatch(steps[i].command); remark != nil {
			steps[i].exit, _ = strconv.Atoi(remark[1])
		}
	}
	return steps
}

// matches reports whether output is what a page shows. A page that shows nothing
// claims nothing. A line of "..." stands for any lines, and "..." in a line for any text in it.
func matches(shown, output string) bool {
	if strings.TrimSpace(shown) == "" {
		return true
	}
	var pattern strings.Builder
	for line := range strings.Lines(tidy(shown)) {
		if strings.TrimSpace(line) == "..." {
			pattern.WriteString(`(?:.*\n)*`)
		} else {
			pattern.WriteString(strings.ReplaceAll(regexp.QuoteMeta(line), `\.\.\.`, `.*`))
		}
	}
	return regexp.MustCompile(`\A` + pattern.String() + `\z`).MatchString(tidy(output))
}

// tidy drops what a reader cannot see: spaces that end a line, and blank lines around the text.
func tidy(text string) string {
	var tidied strings.Builder
	for line := range strings.Lines(strings.Trim(text, "\n")) {
		tidied.WriteString(strings.TrimRight(line, " \t\r\n") + "\n")
	}
	return tidied.String()
}
