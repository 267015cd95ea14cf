package store

import (
	"context"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
)

// postgresConnections lets several workers and a studio share a server's stock
// limit of 100. A URL overrides it with pool_max_conns.
const postgresConnections = 12

func openPostgres(ctx context.Context, location string) (*DB, error) {
	config, err := pgxpool.ParseConfig(location)
	if err != nil {
		return nil, err
	}
	if !strings.Contains(location, "pool_max_conns=") {
		config.MaxConns = postgresConnections
	}
	if config.ConnConfig.ConnectTimeout == 0 {
		config.ConnConfig.ConnectTimeout = 10 * time.Second
	}
	pool, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	db := stdlib.OpenDBFromPool(pool)
	return &DB{reads: db, writes: db, pool: pool}, nil
}

// Describe returns a location without its credentials, for messages. It does not
// parse the URL, since a password that breaks the parser must stay hidden too.
func Describe(location string) string {
	scheme, rest, isURL := strings.Cut(location, "://")
	if !isURL {
		return location
	}
	rest, _, _ = strings.Cut(rest[strings.LastIndex(rest, "@")+1:], "?")
	return scheme + "://" + rest
}
