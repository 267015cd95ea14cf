package engine

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"

	"github.com/duckdb/duckdb-go/v2"
	_ "github.com/trinodb/trino-go-client/trino" // registers the "trino" driver
)

// Location is a schema, or one table of it, on a Trino server.
type Location struct {
	Catalog, Schema, Table string
	server                 url.URL
}

// IsTrino reports whether a --data value names a Trino server.
func IsTrino(address string) bool {
	scheme, _, found := strings.Cut(strings.ToLower(address), "://")
	return found && (scheme == "trino" || scheme == "trinos")
}

// ParseLocation reads trino://USER@HOST:PORT/CATALOG/SCHEMA[/TABLE]. The scheme trinos, a
// password or port 443 means HTTPS. Its errors never repeat the address, which may hold a secret.
func ParseLocation(address string) (Location, error) {
	malformed := errors.New("a Trino address is trino://USER@HOST:PORT/CATALOG/SCHEMA, with /TABLE at the end for one table")
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" {
		return Location{}, malformed
	}
	options := parsed.Query()
	path := append(strings.Split(strings.Trim(parsed.Path, "/"), "/"), "", "")
	at := Location{Catalog: cmp.Or(path[0], options.Get("catalog")), Schema: cmp.Or(path[1], options.Get("schema")), Table: path[2]}
	if at.Catalog == "" || at.Schema == "" {
		return Location{}, malformed
	}
	// With no default schema, a bare table name in a model's query can only mean a table that the guard defines.
	options.Del("catalog")
	options.Del("schema")
	options.Set("source", "segment-brief")
	user := cmp.Or(parsed.User.Username(), "segment-brief")
	at.server = url.URL{Scheme: "http", Host: parsed.Host, User: url.User(user), RawQuery: options.Encode()}
	password, _ := parsed.User.Password()
	if password = cmp.Or(password, os.Getenv("TRINO_PASSWORD")); password != "" {
		at.server.User = url.UserPassword(user, password)
	}
	if parsed.Scheme == "trinos" || password != "" || options.Has("accessToken") || parsed.Port() == "443" {
		at.server.Scheme = "https"
	}
	return at, nil
}

// String names the location without its credentials.
func (at Location) String() string {
	return "trino://" + at.server.Host + "/" + at.Catalog + "/" + at.Schema
}

// Qualify returns the full name of a table of the schema.
func (at Location) Qualify(table string) string {
	return Ident(at.Catalog) + "." + Ident(at.Schema) + "." + Ident(table)
}

// OpenTrino prepares a connection. The server is first reached by the first query.
func OpenTrino(at Location) (*DB, error) {
	db, err := sql.Open("trino", at.server.String())
	if err != nil {
		return nil, fmt.Errorf("%s: %w", at, err)
	}
	return &DB{DB: db, Dialect: Trino}, nil
}

// Store keeps the result of a query on from as a table of db, which is local.
func (db *DB) Store(ctx context.Context, schema, table string, from *DB, query string) error {
	target := Ident(schema) + "." + Ident(table)
	if from == db {
		return db.Run(ctx, "CREATE OR REPLACE TABLE "+target+" AS "+query)
	}
	columns, err := from.Describe(ctx, "("+query+")")
	if err != nil {
		return err
	}
	definitions, plain := make([]string, len(columns)), make([]string, len(columns))
	for i, column := range columns {
		definitions[i], plain[i] = Ident(column.Name)+" "+column.Type, from.Plain(column)
		if column.Kind == Date { // the client would read a bare date in this machine's time zone
			plain[i] = "with_timezone(CAST(" + plain[i] + " AS TIMESTAMP), 'UTC')"
		}
	}
	if err := db.Run(ctx, "CREATE OR REPLACE TABLE "+target+" ("+strings.Join(definitions, ", ")+")"); err != nil {
		return err
	}
	return db.Append(ctx, schema, table, func(add func(row []driver.Value) error) error {
		return from.Each(ctx, "SELECT "+strings.Join(plain, ", ")+" FROM ("+query+")", add)
	})
}

// Append adds to a local table the rows that fill passes to add.
func (db *DB) Append(ctx context.Context, schema, table string, fill func(add func(row []driver.Value) error) error) error {
	return db.Raw(ctx, func(conn *duckdb.Conn) error {
		appender, err := duckdb.NewAppenderFromConn(conn, schema, table)
		if err != nil {
			return err
		}
		err = fill(func(row []driver.Value) error { return appender.AppendRow(row...) })
		return errors.Join(err, appender.Close())
	})
}

// Server returns the host and port.
func (at Location) Server() string {
	return at.server.Host
}
