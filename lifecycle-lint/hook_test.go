package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"example.com/lifecycle/pkg/testenv"
)

// The scratch repository takes the hook from a git URL, as any other would.
const hookSetUp = `
mkdir -p hook/scripts && cd hook
cp -R "$ROOT/pkg" "$ROOT/lifecycle-lint" "$ROOT/.pre-commit-hooks.yaml" . && cp "$ROOT/scripts/pre-commit" scripts/
git init -q && git add . && git commit -qm hook
revision=$(git rev-parse HEAD) && url=file://$PWD

mkdir -p ../crm/journeys && cd ../crm && git init -q
printf 'repos:\n- {repo: "%s", rev: "%s", hooks: [{id: lifecycle-lint, args: [--lang, en]}]}\n' "$url" "$revision" >.pre-commit-config.yaml
pre-commit validate-config "$ROOT/.pre-commit-config.yaml"
pre-commit install
git add . && git commit -qm "a repository with no journey yet"
cp "$ROOT/lifecycle-lint/examples/defects/carrinho.yaml" journeys/
git add . && git commit -qm "a sound journey"
`

func TestPreCommitBlocksADefectBetweenTwoJourneys(t *testing.T) {
	if testing.Short() {
		t.Skip("builds the linter")
	}
	testenv.Program(t, "pre-commit")
	dir := t.TempDir()
	env := []string{
		"ROOT=" + testenv.Root(t), "PRE_COMMIT_HOME=" + t.TempDir(), "GIT_CONFIG_GLOBAL=" + os.DevNull,
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com",
	}
	for _, variable := range os.Environ() {
		if !strings.HasPrefix(variable, "GIT_") && !strings.HasPrefix(variable, "PRE_COMMIT") && !strings.HasPrefix(variable, "ROOT=") {
			env = append(env, variable)
		}
	}
	run := func(script string) (string, error) {
		shell := exec.CommandContext(t.Context(), "bash", "-ec", script)
		shell.Dir, shell.Env = dir, env
		output, err := shell.CombinedOutput()
		return string(output), err
	}
	commit := func(example string) (string, error) {
		return run(`cd crm; cp "$ROOT/lifecycle-lint/examples/` + example + `" journeys/; git add .; git commit -m "a second journey"`)
	}

	if output, err := run(hookSetUp); err != nil || !strings.Contains(output, "Passed") {
		t.Fatalf("%v\n%s", err, output)
	}
	if output, err := commit("defects/saudade.yaml"); err == nil || !strings.Contains(output, "error L012") {
		t.Fatalf("the commit was not blocked by L012: %v\n%s", err, output)
	}
	if output, err := commit("journeys/saudade.yaml"); err != nil || !strings.Contains(output, "Passed") {
		t.Fatalf("the mended commit did not pass: %v\n%s", err, output)
	}
}
