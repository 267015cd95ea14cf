package source

import (
	"context"
	"errors"
	"fmt"

	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/segment-brief/internal/engine"
	"example.com/lifecycle/segment-brief/internal/header"
)

// maxRemoteTables bounds the look at a schema, which costs three queries a table.
const maxRemoteTables = 30

// loadTrino describes a schema's tables, or one of them. Their rows stay on the server.
func (l *Loader) loadTrino(ctx context.Context, address string) error {
	at, err := engine.ParseLocation(address)
	if err != nil {
		return err
	}
	defer l.Progress(i18n.M("consultando %s", "querying %s", at.String()))()
	if l.Remote == nil {
		if l.Remote, err = engine.OpenTrino(at); err != nil {
			return err
		}
		l.server = at.Server()
	} else if l.server != at.Server() {
		return errors.New("every trino:// address must name the same server")
	}
	names := []string{at.Table}
	if at.Table == "" {
		names, err = l.Remote.Strings(ctx, fmt.Sprintf("SELECT table_name FROM %s.information_schema.tables WHERE table_schema = lower(%s) ORDER BY 1",
			engine.Ident(at.Catalog), engine.Literal(at.Schema)))
	}
	switch {
	case err != nil:
		return fmt.Errorf("%s: %w", at, err)
	case len(names) == 0:
		return fmt.Errorf("%s holds no table that this user can see", at)
	case len(names) > maxRemoteTables:
		return fmt.Errorf("%s holds %d tables; name those that matter, each as --data %[1]s/TABLE", at, len(names))
	}
	for _, name := range names {
		if err := l.describeRemote(ctx, at, name); err != nil {
			return fmt.Errorf("%s/%s: %w", at, name, err)
		}
	}
	return nil
}

func (l *Loader) describeRemote(ctx context.Context, at engine.Location, name string) error {
	table, err := l.newTable(header.Slug(name), at.String()+"/"+name)
	if err != nil {
		return err
	}
	table.DB = l.Remote
	if table.From, err = table.describe(ctx, at.Qualify(name)); err != nil {
		return err
	}
	if err := table.sample(ctx, table.From); err != nil {
		return err
	}
	return table.count(ctx)
}
