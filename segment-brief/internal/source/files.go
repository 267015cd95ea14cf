package source

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/segment-brief/internal/header"
)

// dataExtensions are the files that a folder is searched for. A file named by itself may have any.
var dataExtensions = []string{".csv", ".tsv", ".tab", ".txt", ".parquet", ".pq", ".json", ".jsonl", ".ndjson", ".xlsx", ".xlsm", ".xls", ".duckdb", ".ddb"}

const notData header.Vocabulary = "readme leiame leia_me license licence licenca notes notas changelog"

// extension returns a file's lower-case extension, looking past .gz.
func extension(path string) string {
	return filepath.Ext(strings.TrimSuffix(strings.ToLower(path), ".gz"))
}

// tableName names a table after its file: "Clientes 2024.csv.gz" is clientes_2024.
func tableName(path string) string {
	name := strings.TrimSuffix(strings.ToLower(filepath.Base(path)), ".gz")
	return cmp.Or(header.Slug(strings.TrimSuffix(name, filepath.Ext(name))), "data")
}

func (l *Loader) loadFolder(ctx context.Context, folder string) error {
	if parts := parquetParts(folder); len(parts) > 0 {
		return l.loadParquet(ctx, folder, parts)
	}
	entries, err := os.ReadDir(folder)
	if err != nil {
		return err
	}
	before := len(l.Tables)
	for _, entry := range entries {
		name, path := entry.Name(), filepath.Join(folder, entry.Name())
		switch {
		case strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$"): // ~$ is Excel's lock file
		case entry.IsDir():
			if parts := parquetParts(path); len(parts) > 0 {
				err = l.loadParquet(ctx, path, parts)
			}
		case extension(name) == ".json" && !holdsRecords(path): // metadata, or a run's record
		case slices.Contains(dataExtensions, extension(name)) && (extension(name) != ".txt" || !notData.In(name)):
			err = l.loadFile(ctx, path)
		}
		if err != nil {
			return err
		}
	}
	if len(l.Tables) == before {
		return fmt.Errorf("%s holds no data file (%s)", folder, strings.Join(dataExtensions, " "))
	}
	return nil
}

// recordsPattern is how JSON rows start: as an array of objects, or as one object a line.
var recordsPattern = regexp.MustCompile(`^\x{feff}?\s*(\[\s*\{|\{.*\}\r?\n\s*\{)`)

func holdsRecords(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return true // loading it reports the error
	}
	defer file.Close()
	return strings.HasSuffix(path, ".gz") || recordsPattern.MatchReader(bufio.NewReader(file))
}

// parquetParts returns the files of a folder that is one table, as Spark, Trino and DuckDB write them.
func parquetParts(folder string) []string {
	const part header.Vocabulary = "part data chunk snappy zstd gz parquet c 0* 1* 2* 3* 4* 5* 6* 7* 8* 9*"
	entries, _ := os.ReadDir(folder) // a folder that cannot be listed has no parts
	var parts []string
	for _, entry := range entries {
		name := entry.Name()
		switch {
		case entry.IsDir() && strings.Contains(name, "="):
			parts = append(parts, parquetParts(filepath.Join(folder, name))...)
		case extension(name) != ".parquet" || strings.HasPrefix(name, "."):
		case strings.HasPrefix(name, "part-") || part.Covers(name) || strings.Contains(filepath.Base(folder), "="):
			parts = append(parts, filepath.Join(folder, name))
		default:
			return nil
		}
	}
	return parts
}

// loadFile tells formats apart by their first bytes, since exports are often misnamed.
func (l *Loader) loadFile(ctx context.Context, origin string) error {
	defer l.Progress(i18n.M("lendo %s", "reading %s", filepath.Base(origin)))()
	path, start, err := l.plainFile(ctx, origin)
	if err != nil {
		return fmt.Errorf("%s: %w", origin, err)
	}
	text := bytes.TrimLeft(start, "\xef\xbb\xbf \t\r\n")
	switch {
	case bytes.HasPrefix(start, []byte("PAR1")):
		return l.loadParquet(ctx, origin, []string{path})
	case bytes.HasPrefix(start, []byte("PK\x03\x04")):
		return l.loadWorkbook(ctx, origin, path)
	case len(start) > 12 && string(start[8:12]) == "DUCK":
		return l.loadDatabase(ctx, origin, path)
	case bytes.HasPrefix(start, []byte("\xd0\xcf\x11\xe0")):
		return fmt.Errorf("%s is an old .xls workbook, or one with a password; save it as .xlsx or CSV", origin)
	case bytes.HasPrefix(start, []byte("SQLite format")):
		return fmt.Errorf("%s is a SQLite database; export its tables as CSV", origin)
	case bytes.HasPrefix(text, []byte("<")):
		return fmt.Errorf("%s is HTML or XML; open it in a spreadsheet and save it as .xlsx or CSV", origin)
	case bytes.HasPrefix(text, []byte("{")) || slices.Contains([]string{".json", ".jsonl", ".ndjson"}, extension(origin)):
		return l.loadJSON(ctx, origin, path)
	}
	return l.loadText(ctx, origin, path)
}

// plainFile returns a file that can be read more than once, and its first bytes. A pipe or a
// gzip file is copied out, and so is a name that DuckDB would take for a pattern.
func (l *Loader) plainFile(ctx context.Context, path string) (plain string, start []byte, err error) {
	file, err := os.Open(path)
	if err != nil {
		return "", nil, errors.Unwrap(err)
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return "", nil, err
	}
	buffered := bufio.NewReader(file)
	start, _ = buffered.Peek(512) // a shorter file gives what it has
	var content io.Reader = buffered
	if bytes.HasPrefix(start, []byte("\x1f\x8b")) {
		if content, err = gzip.NewReader(buffered); err != nil {
			return "", nil, err
		}
	} else if absolute, err := filepath.Abs(path); err != nil || info.Mode().IsRegular() && !strings.ContainsAny(absolute, "*?[") {
		return absolute, start, err
	}
	if plain, err = l.copyOut(ctx, content); err != nil {
		return "", nil, err
	}
	return l.plainFile(ctx, plain)
}

// copyOut writes content to a scratch file.
func (l *Loader) copyOut(ctx context.Context, content io.Reader) (string, error) {
	file, err := os.Create(filepath.Join(l.Scratch, l.unique("copy")))
	if err != nil {
		return "", err
	}
	for err == nil && ctx.Err() == nil {
		_, err = io.CopyN(file, content, 1<<20)
	}
	if err == io.EOF { //nolint:errorlint // CopyN returns EOF itself; a wrapped one is a cut-off file
		err = nil
	}
	return file.Name(), errors.Join(err, ctx.Err(), file.Close())
}
