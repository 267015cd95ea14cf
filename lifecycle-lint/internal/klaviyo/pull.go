package klaviyo

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"

	"example.com/lifecycle/lifecycle-lint/internal/phrase"
	rest "example.com/lifecycle/pkg/klaviyo"
	"example.com/lifecycle/pkg/textfile"
)

// Pulled says what Pull did. Files are names inside the folder.
type Pulled struct {
	Written, Unchanged []string
	Stale              []string // from an earlier pull, of flows that the account no longer lists
	Failed             []error  // a flow each; its earlier file is untouched
	Unnamed            []error  // why the names of metrics, lists or segments are missing
}

// Pull saves each flow of an account as a file in dir. It only reads from
// Klaviyo. Files are written as they arrive, so an interrupted pull keeps them.
func Pull(ctx context.Context, client *rest.Client, dir string, progress func(done, total int)) (*Pulled, error) {
	flows, err := rest.All[named](ctx, client, "/api/flows", url.Values{"fields[flow]": {"name"}, "page[size]": {"50"}})
	if err != nil {
		return nil, err
	}
	p := puller{client: client, dir: dir, names: map[string]string{}, earlier: earlierFiles(dir)}
	for _, kind := range []string{"metric", "list", "segment"} {
		if err := p.learnNames(ctx, kind); err != nil {
			return nil, err
		}
	}
	for i, flow := range flows {
		progress(i, len(flows))
		err := p.save(ctx, flow.ID)
		switch {
		case errors.Is(err, rest.ErrNotFound), errors.Is(err, rest.ErrRejected), errors.Is(err, errNoDefinition):
			p.Failed = append(p.Failed, fmt.Errorf("flow %q: %w", flow.Attributes.Name, err))
		case err != nil:
			return nil, err
		}
		delete(p.earlier, flow.ID)
	}
	p.Stale = slices.Sorted(maps.Values(p.earlier))
	return &p.Pulled, nil
}

var errNoDefinition = errors.New("the reply has no definition")

type named = rest.Resource[struct {
	Name string `json:"name"`
}]

type puller struct {
	Pulled
	client  *rest.Client
	dir     string
	names   map[string]string // of metrics, lists and segments, by id
	earlier map[string]string // of each flow already in dir, its file
}

// learnNames goes on without names that the key may not read: they only help.
func (p *puller) learnNames(ctx context.Context, kind string) error {
	items, err := rest.All[named](ctx, p.client, "/api/"+kind+"s", url.Values{"fields[" + kind + "]": {"name"}})
	if errors.Is(err, rest.ErrAuth) || errors.Is(err, rest.ErrNotFound) || errors.Is(err, rest.ErrRejected) {
		p.Unnamed = append(p.Unnamed, fmt.Errorf("%ss keep their ids; for names the key needs the scope %[1]ss:read: %w", kind, err))
		return nil
	}
	for _, item := range items {
		p.names[item.ID] = item.Attributes.Name
	}
	return err
}

func (p *puller) save(ctx context.Context, id string) error {
	var file flowFile
	if err := p.client.Get(ctx, "/api/flows/"+url.PathEscape(id), url.Values{"additional-fields[flow]": {"definition"}}, &file); err != nil {
		return err
	}
	text, err := file.render(p.names)
	if err != nil {
		return err
	}
	name := phrase.Slug(file.Data.Attributes.Name, id) + ".json"
	if old, err := os.ReadFile(filepath.Join(p.dir, name)); err == nil && bytes.Equal(old, text) {
		p.Unchanged = append(p.Unchanged, name)
		return nil
	}
	if err := textfile.Write(filepath.Join(p.dir, name), text); err != nil {
		return err
	}
	p.Written = append(p.Written, name)
	// A renamed flow must not be audited twice.
	if old := p.earlier[id]; old != "" && old != name {
		return os.Remove(filepath.Join(p.dir, old))
	}
	return nil
}

// earlierFiles finds the files that Pull wrote, by the mark in them and the name
// that it gives. A copy that the user made or renamed is not Pull's to remove.
func earlierFiles(dir string) map[string]string {
	files := map[string]string{}
	entries, _ := os.ReadDir(dir) // on a first pull there is no folder
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".json" {
			continue
		}
		var file flowFile
		text, err := textfile.Read(filepath.Join(dir, entry.Name()), maxFileBytes)
		if err == nil && json.Unmarshal(text, &file) == nil && file.Meta.Version > 0 &&
			entry.Name() == phrase.Slug(file.Data.Attributes.Name, file.Data.ID)+".json" {
			files[file.Data.ID] = entry.Name()
		}
	}
	return files
}
