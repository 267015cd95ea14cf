// Package knowledge keeps the sources that the agent may cite and searches
// them, by keyword and, given an embeddings provider, by meaning.
package knowledge

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"example.com/lifecycle/lentes/internal/store"
)

// The reasons that a source cannot be found or added.
var (
	ErrNoSource = errors.New("no such source")
	ErrIDTaken  = errors.New("the _id is taken")
)

// Base is the knowledge kept in one store. It is safe for concurrent use.
type Base struct {
	db       *store.DB
	provider *provider // nil for keyword search alone
}

// New returns the store's knowledge, searched by keyword.
func New(db *store.DB) *Base { return &Base{db: db} }

// Source is one document, cut into passages and ready to be added.
type Source struct {
	ID    string // what a reply cites
	Title string
	// Origin is the absolute path or URL that the source was read from, if any.
	Origin   string
	Passages []Passage
	// Record makes a search return only the source's best passage, so that a
	// collection's results are distinct documents.
	Record bool
}

// Passage is the unit that is searched and quoted.
type Passage struct {
	Heading string `json:"heading"` // the titles above it, outermost first
	Text    string `json:"text"`
}

// Entry describes a stored source.
type Entry struct {
	ID       string    `json:"id"`
	Title    string    `json:"title"`
	Origin   string    `json:"origin"`
	Passages int       `json:"passages"`
	Added    time.Time `json:"added"`
}

// Change counts what Add did.
type Change struct {
	Sources  int `json:"sources"`
	Passages int `json:"passages"`
	Replaced int `json:"replaced"`
}

// Add stores sources, all or none. They replace any that have the same id, and
// all that came from the same origin. Two collections may both number their
// documents from 1, so one that would overwrite another file's is ErrIDTaken.
func (b *Base) Add(ctx context.Context, sources ...Source) (Change, error) {
	change := Change{Sources: len(sources)}
	var ids, origins []string
	seen := make(map[string]*Source, len(sources))
	for i, source := range sources {
		switch first := seen[source.ID]; {
		case source.ID == "" || len(source.ID) > maxIDBytes:
			return Change{}, fmt.Errorf("a source needs an id of 1 to %d bytes", maxIDBytes)
		case first != nil:
			return Change{}, fmt.Errorf("%s and %s both hold a source %q; give each its own id", first.Origin, source.Origin, source.ID)
		}
		seen[source.ID] = &sources[i]
		change.Passages += len(source.Passages)
		ids = append(ids, source.ID)
		if source.Origin != "" {
			origins = append(origins, source.Origin)
		}
	}
	origins = slices.Compact(origins)
	err := b.edit(ctx, func(e *edit) error {
		removed, err := e.remove(ctx, ids, origins)
		if err != nil {
			return err
		}
		change.Replaced = len(removed)
		for _, old := range removed {
			if heir := seen[old.ID]; heir != nil && heir.Record && !slices.Contains(origins, old.Origin) && !heir.succeeds(old) {
				return fmt.Errorf("%w: %q of %s is another document in %s; give them different ids, or remove the earlier one with 'lentes sources remove'",
					ErrIDTaken, old.ID, heir.Origin, old.Origin)
			}
		}
		return e.insert(ctx, sources)
	})
	return change, err
}

// succeeds reports whether a source is a new edition of one from another
// origin: it has the same title, or the old file has been moved away.
func (s Source) succeeds(old Entry) bool {
	return s.Title != "" && s.Title == old.Title || isDeleted(old.Origin)
}

// Remove deletes the source with this id, or every source from this origin or
// from under this folder, and returns how many went.
func (b *Base) Remove(ctx context.Context, idOrOrigin string) (removed int, err error) {
	if idOrOrigin != "" { // "" is the origin of every pasted text
		err = b.edit(ctx, func(e *edit) error {
			files, err := filesUnder(ctx, e.tx, idOrOrigin)
			if err != nil {
				return err
			}
			gone, err := e.remove(ctx, []string{idOrOrigin}, append(files, idOrOrigin))
			removed = len(gone)
			return err
		})
	}
	if err == nil && removed == 0 {
		err = fmt.Errorf("%w: %q", ErrNoSource, idOrOrigin)
	}
	return removed, err
}

// Prune deletes the sources whose file is no longer in a folder, so that a
// withdrawn policy is not cited. It returns how many went.
func (b *Base) Prune(ctx context.Context, folder string) (removed int, err error) {
	err = b.edit(ctx, func(e *edit) error {
		files, err := filesUnder(ctx, e.tx, folder)
		if err != nil {
			return err
		}
		gone, err := e.remove(ctx, nil, slices.DeleteFunc(files, func(file string) bool { return !isDeleted(file) }))
		removed = len(gone)
		return err
	})
	return removed, err
}

// filesUnder lists the origins inside a folder, given by its absolute path.
func filesUnder(ctx context.Context, tx *store.Tx, folder string) ([]string, error) {
	// Not a range, which Postgres would compare in the database's collation.
	return store.All(ctx, tx, store.Column[string], `SELECT DISTINCT origin FROM sources WHERE $2 AND substr(origin, 1, length(CAST($1 AS TEXT))) = $1`,
		folder+string(filepath.Separator), filepath.IsAbs(folder))
}

func isDeleted(origin string) bool {
	_, err := os.Stat(origin)
	return filepath.IsAbs(origin) && errors.Is(err, fs.ErrNotExist)
}

// List returns, by id, up to limit sources whose id comes after the given one.
func (b *Base) List(ctx context.Context, after string, limit int) ([]Entry, error) {
	return store.All(ctx, b.db, entryColumns, selectEntry+` WHERE id > $1 ORDER BY id LIMIT $2`, after, limit)
}

// Get returns a source and its passages, or ErrNoSource.
func (b *Base) Get(ctx context.Context, id string) (Source, error) {
	source := Source{ID: id}
	err := b.db.View(ctx, func(tx *store.Tx) (err error) {
		var first, count int64
		err = tx.QueryRow(ctx, `SELECT title, origin, first_passage, passages FROM sources WHERE id = $1`, id).
			Scan(&source.Title, &source.Origin, &first, &count)
		if errors.Is(err, store.ErrNotFound) {
			return fmt.Errorf("%w: %q", ErrNoSource, id)
		} else if err != nil {
			return err
		}
		source.Passages, err = store.All(ctx, tx, func(p *Passage) []any { return []any{&p.Heading, &p.Text} },
			`SELECT heading, body FROM passages WHERE id >= $1 AND id < $2 ORDER BY id`, first, first+count)
		return err
	})
	return source, err
}

// maxIDBytes keeps an id within what a Postgres index entry can hold.
const maxIDBytes = 2000

const selectEntry = `SELECT id, title, origin, passages, added FROM sources`

func entryColumns(e *Entry) []any {
	return []any{&e.ID, &e.Title, &e.Origin, &e.Passages, store.Time(&e.Added)}
}
