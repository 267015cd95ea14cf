package report

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"example.com/lifecycle/pkg/cmdline"
	"example.com/lifecycle/pkg/finding"
)

// GitHub writes workflow commands, which GitHub Actions shows on the lines of a pull request.
func (a *Audit) GitHub(w io.Writer) error {
	data := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	levels := [...]string{finding.Info: "notice", finding.Warning: "warning", finding.Error: "error"}
	root := repositoryRoot()
	err := stream(w, len(a.Findings), func(out *bytes.Buffer, i int) {
		f := a.Findings[i]
		fmt.Fprintf(out, "::%s file=%s,line=%d,col=%d,title=%s::%s\n", levels[f.Severity],
			property.Replace(fromRoot(root, f.Pos.File)), f.Pos.Line, f.Pos.Column,
			property.Replace(f.RuleID+" "+f.Title.In(a.Lang)), data.Replace(cmdline.Printable(a.message(f))))
	})
	if err != nil {
		return err
	}
	ending := []string{a.summary().In(a.Lang)}
	for _, note := range a.Notes {
		ending = append(ending, a.note(note))
	}
	_, err = fmt.Fprintf(w, "::notice title=lifecycle-lint::%s\n", data.Replace(cmdline.Printable(strings.Join(ending, "\n"))))
	return err
}

// message is a whole finding as plain text.
func (a *Audit) message(f *finding.Finding) string {
	return f.Detail.In(a.Lang) + "\n" + a.witness("", f) + "→ " + f.Fix.In(a.Lang)
}

// repositoryRoot is the folder that GitHub expects paths to start from.
func repositoryRoot() string {
	here, _ := os.Getwd() // without it, paths stay as they were typed
	for dir := here; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
	}
	return here
}

// fromRoot returns a file's path from root, or its absolute path when it is elsewhere.
func fromRoot(root, file string) string {
	if absolute, err := filepath.Abs(file); err == nil {
		if file, err = filepath.Rel(root, absolute); err != nil || !filepath.IsLocal(file) {
			file = absolute
		}
	}
	return filepath.ToSlash(file)
}
