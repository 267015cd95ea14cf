// Package gitrev reads journey files as they were at a git revision, without touching the work tree.
package gitrev

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"example.com/lifecycle/lifecycle-lint/lint"
	"example.com/lifecycle/pkg/textfile"
	"example.com/lifecycle/pkg/yamldoc"
)

// Sources returns the files under some paths at a revision. The revision may
// bring its own path, as REV:PATH, which like git's starts at the repository's
// top unless it starts with a dot; that path must then exist.
func Sources(ctx context.Context, revision string, paths, exclude []string) ([]lint.Source, error) {
	name, own, hasPath := strings.Cut(revision, ":")
	tree, err := git(ctx, "", "rev-parse", "--verify", "--quiet", "--end-of-options", name+"^{tree}")
	if err != nil {
		return nil, fmt.Errorf("%s is neither a path nor a git revision here", revision)
	}
	if hasPath {
		paths = []string{cmp.Or(own, ".")}
		if !strings.HasPrefix(own, "./") && !strings.HasPrefix(own, "../") {
			up, err := git(ctx, "", "rev-parse", "--show-cdup")
			if err != nil {
				return nil, err
			}
			paths[0] = path.Join(strings.TrimSpace(string(up)), paths[0])
		}
	}
	var blobs []blob
	for _, root := range paths {
		listing, err := git(ctx, "", "--literal-pathspecs", "ls-tree", "-r", "-z", "-l", strings.TrimSpace(string(tree)), "--", root)
		if err != nil {
			return nil, err
		}
		if len(listing) == 0 && hasPath {
			return nil, fmt.Errorf("%s does not exist at %s", own, name)
		}
		blobs = append(blobs, choose(string(listing), root, exclude)...)
	}
	return fetch(ctx, name, blobs)
}

type blob struct {
	id, path string
	size     int
	found    bool // below the path that was asked for
}

// choose picks from ls-tree's listing what a search of the folder would read.
func choose(listing, root string, exclude []string) []blob {
	root, _ = filepath.Abs(root) // git has just run in this folder
	var blobs []blob
	for line := range strings.SplitSeq(listing, "\x00") {
		about, file, _ := strings.Cut(line, "\t")
		fields := strings.Fields(about) // mode, type, id, size
		if len(fields) != 4 || !strings.HasPrefix(fields[0], "100") {
			continue
		}
		absolute, _ := filepath.Abs(file)
		b := blob{id: fields[2], path: file, found: absolute != root}
		b.size, _ = strconv.Atoi(fields[3])
		skipped := b.found && !lint.MayHoldJourneys(file)
		for ; len(absolute) > len(root) && !skipped; absolute = filepath.Dir(absolute) {
			skipped = lint.Skips(absolute, exclude)
		}
		if !skipped {
			blobs = append(blobs, b)
		}
	}
	return blobs
}

// fetch reads all the blobs through one process.
func fetch(ctx context.Context, revision string, blobs []blob) ([]lint.Source, error) {
	var ids strings.Builder
	for _, b := range blobs {
		if b.size > yamldoc.MaxBytes {
			return nil, fmt.Errorf("%s:%s is over the limit of %d MiB; split it, or list it under exclude", revision, b.path, yamldoc.MaxBytes>>20)
		}
		ids.WriteString(b.id + "\n")
	}
	rest, err := git(ctx, ids.String(), "cat-file", "--batch")
	if err != nil {
		return nil, err
	}
	sources := make([]lint.Source, len(blobs))
	for i, b := range blobs {
		header, body, _ := bytes.Cut(rest, []byte("\n"))
		if !bytes.HasPrefix(header, []byte(b.id+" blob")) || len(body) <= b.size {
			return nil, fmt.Errorf("git could not give %s:%s", revision, b.path)
		}
		rest = body[b.size+1:]
		sources[i] = lint.Source{Name: b.path, Found: b.found, Read: func() ([]byte, error) { return textfile.Decode(body[:b.size]) }}
	}
	return sources, nil
}

func git(ctx context.Context, input string, args ...string) ([]byte, error) {
	var complaint strings.Builder
	command := exec.CommandContext(ctx, "git", args...)
	command.Stdin, command.Stderr = strings.NewReader(input), &complaint
	output, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("git: %s", cmp.Or(strings.TrimSpace(complaint.String()), err.Error()))
	}
	return output, nil
}
