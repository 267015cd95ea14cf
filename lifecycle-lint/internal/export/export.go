// Package export tells a platform's JSON export by its content and turns it into journeys.
package export

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unsafe"

	"example.com/lifecycle/lifecycle-lint/internal/jsondoc"
	"example.com/lifecycle/lifecycle-lint/internal/klaviyo"
	"example.com/lifecycle/lifecycle-lint/internal/n8n"
	"example.com/lifecycle/lifecycle-lint/internal/phrase"
	"example.com/lifecycle/pkg/journey"
	"example.com/lifecycle/pkg/yamldoc"
)

// ErrNotExport is the error for text that is not from a known platform.
var ErrNotExport = errors.New("not a Klaviyo or n8n export")

// Read imports every flow in data, which must not change afterwards: the journeys
// share its memory. Any error but [ErrNotExport] holds a *yamldoc.Error.
func Read(name string, data []byte) (*journey.File, error) {
	text := unsafe.String(unsafe.SliceData(data), len(data))
	root, err := jsondoc.Parse(name, text)
	switch {
	case err != nil && (errors.Is(err, jsondoc.ErrTooDeep) || resemblesExport(text)):
		return nil, err
	case err != nil:
		return nil, ErrNotExport
	}
	defer root.Release()
	file := new(journey.File)
	if strings.Contains(text, `"nodes"`) {
		if err := n8n.Import(root, file); err != nil {
			return nil, err
		}
	}
	if len(file.Journeys) == 0 {
		klaviyo.Import(root, file)
	}
	if len(file.Journeys) == 0 {
		if len(file.Notes) > 0 { // only flows that lack their definition
			return nil, &yamldoc.Error{Pos: file.Notes[0].Pos, Cause: file.Notes[0].Text}
		}
		if strings.Contains(text, `"entry_action_id"`) || strings.Contains(text, `"time-delay"`) {
			return nil, root.Pos().Errorf(
				"há partes de um fluxo aqui, mas não um fluxo inteiro; exporte-o de novo",
				"this holds parts of a flow, but not a whole one; export it again")
		}
		return nil, ErrNotExport
	}
	if len(file.Journeys) > journey.MaxFlows {
		return nil, root.Pos().Errorf("o arquivo passa do limite de %d fluxos; divida-o", "the file is over the limit of %d flows; split it", journey.MaxFlows)
	}
	taken := map[string]int{}
	for _, j := range file.Journeys {
		if len(j.Steps) > journey.MaxSteps {
			return nil, j.Pos.Errorf("o fluxo passa do limite de %d passos; divida-o", "the flow is over the limit of %d steps; split it", journey.MaxSteps)
		}
		j.ID = identify(j, name)
		if taken[j.ID]++; taken[j.ID] > 1 {
			j.ID += fmt.Sprint("-", taken[j.ID])
		}
		pinEntry(j)
	}
	return file, nil
}

// resemblesExport tells a damaged export from the other JSON in a repository.
func resemblesExport(text string) bool {
	return slices.ContainsFunc(
		[]string{"n8n-nodes-", `"entry_action_id"`, `"trigger_type"`, `"profile_filter"`, `"time-delay"`, `"send-email"`},
		func(mark string) bool { return strings.Contains(text, mark) })
}

// identify makes an id that a person can read, from the flow's name and the
// platform's own id. Lacking both, the file's name stands in.
func identify(j *journey.Journey, path string) string {
	if id := phrase.Slug(j.Name, j.ID); id != "" {
		return id
	}
	stem := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	if stem == "workflow" || stem == "flow" || stem == "definition" {
		stem = filepath.Base(filepath.Dir(path)) + " " + stem
	}
	if id := phrase.Slug(stem, ""); id != "" {
		return id
	}
	return string(j.ImportedFrom)
}

// pinEntry keeps the first step the entry. A journey starts at the first step
// that no arm names, and in an export an arm may lead back to it.
func pinEntry(j *journey.Journey) {
	for i := range j.Steps {
		for _, arm := range j.Steps[i].Arms {
			if entry := &j.Steps[0]; slices.Contains(arm.Steps, entry.ID) {
				j.Steps = slices.Insert(j.Steps, 0, journey.Step{ID: "(start)", Type: journey.Update, Next: entry.ID, Pos: entry.Pos})
				return
			}
		}
	}
}
