package synth

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"

	"example.com/lifecycle/pkg/textfile"
	"example.com/lifecycle/segment-brief/internal/engine"
)

// version changes whenever a seed would give other rows.
const version = 2

// Options say which base to generate.
type Options struct {
	Students int
	Seed     uint64
	Parquet  bool // instead of CSV
}

// Default is the base that the commands use when they are given no data.
var Default = Options{Students: 20_000, Seed: 2025}

const rolesFile = "segment-brief.yaml"

// marker starts the roles file, and tells a generated folder from one with a user's own data.
const marker = "# Synthetic data:"

const roles = marker + ` generator version %d, seed %d. Nobody in it exists.
version: 1
customers: {table: alunos, id: aluno_id, signup: data_matricula, value: mensalidade}
events: {table: eventos, customer: aluno_id, time: data, name: evento, amount: valor}
churn: {feature_days: 7, from_day: 61, to_day: 90}
`

var (
	courses = []struct{ name, fee string }{{"idiomas", "59.90"}, {"negocios", "79.90"}, {"tecnologia", "99.90"}}
	regions = []string{"sudeste", "sudeste", "sudeste", "sul", "nordeste", "nordeste", "centro_oeste", "norte"}
	devices = []string{"android", "android", "ios", "web"}
)

// Write puts the two tables and their roles into dir.
func Write(ctx context.Context, dir string, opts Options) error {
	students, events := filepath.Join(dir, "alunos"), filepath.Join(dir, "eventos")
	if err := clearEarlier(filepath.Join(dir, rolesFile), students, events); err != nil {
		return err
	}
	err := textfile.WriteFunc(students+".csv", func(s io.Writer) error {
		return textfile.WriteFunc(events+".csv", func(e io.Writer) error { return writeRows(ctx, s, e, opts) })
	})
	if err == nil && opts.Parquet {
		err = toParquet(ctx, students, events)
	}
	if err != nil {
		return err
	}
	return textfile.Write(filepath.Join(dir, rolesFile), fmt.Appendf(nil, roles, version, opts.Seed))
}

// clearEarlier removes the tables of an earlier run, and refuses to replace anything else.
func clearEarlier(rolesPath string, tables ...string) error {
	old, err := os.ReadFile(rolesPath)
	generated := bytes.HasPrefix(old, []byte(marker))
	if err == nil && !generated {
		return fmt.Errorf("%s was not written by generate; choose another folder", rolesPath)
	}
	for _, table := range tables {
		for _, path := range []string{table + ".csv", table + ".parquet"} {
			if _, err := os.Lstat(path); err != nil {
				continue
			}
			if !generated {
				return fmt.Errorf("%s was not written by generate; choose another folder", path)
			}
			if err := os.Remove(path); err != nil {
				return err
			}
		}
	}
	return nil
}

// writeRows leaves write errors to the buffered writers, which report them when flushed.
func writeRows(ctx context.Context, students, events io.Writer, opts Options) error {
	random := rand.New(rand.NewPCG(opts.Seed, 1))
	dates := make([]string, days)
	for day := range dates {
		dates[day] = firstDay.AddDate(0, 0, day).Format(time.DateOnly)
	}
	fmt.Fprintln(students, "aluno_id,nome,email,data_matricula,canal,plano,curso,regiao,dispositivo,mensalidade")
	fmt.Fprintln(events, "aluno_id,data,evento,valor")
	for i, s := range enrol(opts.Students, random) {
		if err := ctx.Err(); err != nil {
			return err
		}
		id, course := i+1, courses[random.IntN(len(courses))]
		fmt.Fprintf(students, "%d,Aluno Demo %[1]d,aluno%[1]d@example.com,%s,%s,%s,%s,%s,%s,%s\n", id, dates[s.day], s.stratum.channel,
			s.stratum.plan, course.name, regions[random.IntN(len(regions))], devices[random.IntN(len(devices))], course.fee)
		for _, e := range s.events(random) {
			amount := ""
			if e.name == payment {
				amount = course.fee
			}
			fmt.Fprintf(events, "%d,%s,%s,%s\n", id, dates[s.day+e.day], e.name, amount)
		}
	}
	return nil
}

func toParquet(ctx context.Context, tables ...string) error {
	db, err := engine.OpenLocal(ctx)
	if err != nil {
		return err
	}
	defer db.Close()
	for _, table := range tables {
		csv := table + ".csv"
		if err := db.Run(ctx, fmt.Sprintf("COPY (FROM read_csv(%s)) TO %s", engine.Literal(csv), engine.Literal(table+".parquet"))); err != nil {
			return err
		}
		if err := os.Remove(csv); err != nil {
			return err
		}
	}
	return nil
}

// Dir returns the folder of the default base, which it generates in the user's cache on first use.
func Dir(ctx context.Context) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		cache = os.TempDir()
	}
	dir := filepath.Join(cache, "segment-brief", fmt.Sprint("synthetic-v", version))
	complete := func() bool {
		_, err := os.Stat(filepath.Join(dir, rolesFile))
		return err == nil
	}
	if complete() {
		return dir, nil
	}
	if err := os.MkdirAll(filepath.Dir(dir), 0o777); err != nil {
		return "", fmt.Errorf("make room for the synthetic base: %w; set XDG_CACHE_HOME to a folder that you can write to", err)
	}
	draft, err := os.MkdirTemp(filepath.Dir(dir), "draft-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(draft)
	opts := Default
	opts.Parquet = true
	if err := Write(ctx, draft, opts); err != nil {
		return "", err
	}
	// A run that started at the same time may have got there first.
	if err := os.Rename(draft, dir); err != nil && !complete() {
		return "", fmt.Errorf("store the synthetic base: %w; delete that folder and run again", err)
	}
	return dir, nil
}
