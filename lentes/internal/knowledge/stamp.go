package knowledge

import (
	"context"
	"fmt"
)

// Stamp returns a text that changes whenever a source is added, replaced or removed.
func (b *Base) Stamp(ctx context.Context) (string, error) {
	var sources, latest int64
	err := b.db.QueryRow(ctx, `SELECT count(*), coalesce(max(added), 0) FROM sources`).Scan(&sources, &latest)
	return fmt.Sprintf("%d@%d", sources, latest), err
}
