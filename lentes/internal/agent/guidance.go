package agent

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"example.com/lifecycle/lentes/internal/store"
)

// MaxGuidance is the longest guidance, in bytes: it goes with every request.
const MaxGuidance = 32 << 10

// Guidance is one version of a shop's instructions to its agent. It shapes
// tone and judgement; it cannot loosen a guard.
type Guidance struct {
	Version   int       `json:"version"`
	Text      string    `json:"text"`
	Note      string    `json:"note,omitempty"`
	CreatedAt time.Time `json:"created_at,omitzero"`
}

// DefaultGuidance is version 1, which every store starts from.
func DefaultGuidance() Guidance {
	return Guidance{Version: 1, Note: "built in", Text: `Be warm, brief and direct: two or three sentences are usually enough.
Look at the shopper's orders before you ask for details that they hold.
When a rule stops a request, say which rule, cite the policy, and offer what you can do.
Offer a coupon only when the shopper asks for one.
Hand over when the shopper asks for a person, reports a defect or a wrong charge, or asks something that the sources do not answer.`}
}

const selectGuidance = `SELECT version, body, note, created FROM guidance`

func guidanceColumns(g *Guidance) []any {
	return []any{&g.Version, &g.Text, &g.Note, store.Time(&g.CreatedAt)}
}

// Guidance returns one version of the guidance; version 0 is the latest.
func (r Records) Guidance(ctx context.Context, version int) (Guidance, error) {
	g, err := store.One(ctx, r.DB, guidanceColumns, selectGuidance+` WHERE version = $1 OR $1 = 0 ORDER BY version DESC LIMIT 1`, version)
	switch {
	case !errors.Is(err, store.ErrNotFound):
		return g, err
	case version == 0 || version == 1:
		return DefaultGuidance(), nil
	}
	return g, fmt.Errorf("the guidance has no version %d", version)
}

// GuidanceHistory returns every version, newest first.
func (r Records) GuidanceHistory(ctx context.Context) ([]Guidance, error) {
	saved, err := store.All(ctx, r.DB, guidanceColumns, selectGuidance+` ORDER BY version DESC`)
	return append(saved, DefaultGuidance()), err
}

// SaveGuidance adds a version, unless the text is that of the latest.
func (r Records) SaveGuidance(ctx context.Context, text, note string) (Guidance, error) {
	g := Guidance{Text: strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n")), Note: note, CreatedAt: time.Now().UTC().Truncate(time.Microsecond)}
	if g.Text == "" || len(g.Text) > MaxGuidance {
		return g, fmt.Errorf("the guidance must have 1 to %d bytes of text", MaxGuidance)
	}
	if latest, err := r.Guidance(ctx, 0); err != nil || latest.Text == g.Text {
		return latest, err
	}
	err := r.DB.Tx(ctx, func(tx *store.Tx) error {
		if err := tx.Lock(ctx, "guidance"); err != nil {
			return err
		}
		return tx.QueryRow(ctx, `INSERT INTO guidance (version, body, note, created)
			VALUES ((SELECT COALESCE(MAX(version), 1) + 1 FROM guidance), $1, $2, $3) RETURNING version`,
			g.Text, g.Note, g.CreatedAt).Scan(&g.Version)
	})
	return g, err
}
