package warehouse

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/segment-brief/internal/config"
	"example.com/lifecycle/segment-brief/internal/engine"
	"example.com/lifecycle/segment-brief/internal/roles"
	"example.com/lifecycle/segment-brief/internal/source"
)

// readConfig reads the file that was named, or else the one beside the data or in the working folder.
func (w *Warehouse) readConfig(options Options) (err error) {
	if err := options.Read.Check(); err != nil {
		return err
	}
	if w.configPath = options.ConfigPath; w.configPath == "" && !options.Afresh {
		w.configPath = findConfig(options.Paths)
	}
	if w.configPath != "" {
		if w.config, err = config.Load(w.configPath); err != nil {
			return err
		}
	}
	w.config.Read = options.Read.Or(w.config.Read)
	w.config.Release = append(w.config.Release, options.Release...)
	w.audienceOnly, w.only = options.AudienceOnly, options.Only
	return nil
}

func findConfig(paths []string) string {
	for _, folder := range append(slices.Clone(paths), ".") {
		info, err := os.Stat(folder)
		if err != nil {
			continue
		}
		if !info.IsDir() {
			folder = filepath.Dir(folder)
		}
		path := filepath.Join(folder, config.FileName)
		if _, err := os.Stat(path); err == nil {
			return path
		}
	}
	return ""
}

// settleRoles takes the roles from the config, guesses them where it has none for this data,
// and lets the flags have the last word.
func (w *Warehouse) settleRoles(ctx context.Context, options Options) (err error) {
	tables, file := w.loader.Tables, &w.config
	listed := slices.Concat(file.Release, file.Hide, file.LeaveOut, file.Keep)
	if options.ConfigPath == "" && w.fitConfig(options) {
		listed = options.Release
	}
	if err := w.checkColumnNames(listed); err != nil {
		return err
	}
	if !file.HasRoles() {
		w.configPath = ""
		tables = slices.DeleteFunc(slices.Clone(tables), func(t *source.Table) bool { return t.Merged })
		if *file, err = roles.Guess(ctx, *file, tables, options.Outcome); err != nil {
			return err
		}
	}
	file.Customers.Outcome = cmp.Or(options.Outcome, file.Customers.Outcome)
	w.overrideActivity(options.Activity)
	if w.roles, err = roles.Bind(ctx, *file, w.loader); err != nil && w.configPath != "" {
		return fmt.Errorf("%s: %w", w.configPath, err)
	}
	toldByFlags := options.Outcome != "" || options.Activity.Customer != "" && options.Activity.Time != ""
	w.guessed = w.configPath == "" && !options.Afresh && !toldByFlags
	return err
}

// fitConfig drops what a config that was only found nearby says of tables that were not loaded,
// and reports whether it did.
func (w *Warehouse) fitConfig(options Options) bool {
	file := &w.config
	noCustomers, noActivity := !w.loaded(file.Customers.Table), !w.loaded(file.Activity().Table)
	switch {
	case !file.HasRoles():
		return false
	case noCustomers && (noActivity || options.Outcome != ""):
		w.note(i18n.M("%s descreve outras tabelas e não foi usado", "%s describes other tables and was not used", w.configPath))
		*file = config.File{Read: file.Read, Hide: file.Hide, Release: options.Release}
		return true
	case noCustomers && file.Customers.Table != "":
		w.noteMissing(file.Customers.Table)
		file.Customers = config.Customers{}
		return true
	case noActivity && file.Activity().Table != "":
		w.noteMissing(file.Activity().Table)
		*file.Activity() = config.Activity{}
		return true
	}
	return false
}

func (w *Warehouse) noteMissing(table string) {
	w.note(i18n.M("%s cita também a tabela %s, que não está em --data", "%s also names the table %s, which --data does not hold", w.configPath, table))
}

func (w *Warehouse) loaded(table string) bool {
	_, err := source.Find(w.loader.Tables, table)
	return table != "" && err == nil
}

// overrideActivity applies --id, --time and --amount to the table that has those columns.
func (w *Warehouse) overrideActivity(flags config.Activity) {
	named := slices.DeleteFunc([]string{flags.Customer, flags.Time, flags.Amount}, func(name string) bool { return name == "" })
	if len(named) == 0 {
		return
	}
	lacksOne := func(table *source.Table) bool {
		return slices.ContainsFunc(named, func(name string) bool {
			_, err := table.Column(name)
			return err != nil
		})
	}
	activity := w.config.Activity()
	table, err := source.Find(w.loader.Tables, cmp.Or(activity.Table, w.config.Customers.Table))
	if i := slices.IndexFunc(w.loader.Tables, func(t *source.Table) bool { return !t.Merged && !lacksOne(t) }); i >= 0 && (err != nil || lacksOne(table)) {
		table = w.loader.Tables[i]
	}
	if table != nil && table.Name != activity.Table {
		w.config.Events, w.config.Orders = config.Activity{}, roles.GuessOrders(table)
		activity = &w.config.Orders
	}
	if w.config.Customers.Table == activity.Table || flags.Customer != "" && flags.Customer != activity.Customer {
		w.config.Customers = config.Customers{}
	}
	if flags.Amount != "" {
		activity.Amount, activity.Quantity, activity.AmountOf = flags.Amount, "", ""
	}
	activity.Customer, activity.Time = cmp.Or(flags.Customer, activity.Customer), cmp.Or(flags.Time, activity.Time)
}

// Config returns the roles and the meaning of churn in force, as segment-brief.yaml would state them.
// It is complete once Customers has been called.
func (w *Warehouse) Config() config.File {
	file := w.config
	if w.roles.AmountIsOrders {
		file.Activity().AmountOf = config.OfOrder
	}
	switch w.Shape() {
	case Events:
		file.Churn = file.Churn.WithDefaults()
	case Orders:
		if w.customers != nil {
			file.Churn.HorizonDays = w.customers.WindowDays
		}
	}
	return file
}

// noteGuess says which columns were taken for what, unless a config or a flag said so.
func (w *Warehouse) noteGuess() {
	r := w.roles
	for _, table := range w.loader.Tables {
		if w.configPath == "" && table != r.Customers && table != r.Activity && !table.Merged {
			w.note(i18n.M("%s (%s) serve só para consultas: não tem papel no churn",
				"%s (%s) is there only for queries: it has no role in churn", table.Name, rows(table.Rows)))
		}
	}
	if w.configPath == "" && r.Customers != nil && r.Outcome == nil {
		if outcome := roles.GuessOutcome(r.Customers); outcome != "" {
			w.note(i18n.M("o churn vem de %s; para usar a coluna que já diz quem saiu, passe --outcome %q",
				"churn is taken from %s; to use the column that already says who left, pass --outcome %q", r.Activity.Name, outcome))
		}
	}
	if w.configPath == "" && r.Activity != nil && r.Amount == nil && roles.MixesCurrencies(r.Activity) {
		w.note(i18n.M("%s mistura moedas, e nenhum valor é somado; indique uma coluna numa só moeda como amount em segment-brief.yaml",
			"%s mixes currencies, so no amount is summed; name a column in one currency as amount in segment-brief.yaml", r.Activity.Name))
	}
	if !w.guessed {
		return
	}
	var parts []i18n.Message
	for _, role := range []struct {
		pt, en string
		column *source.Column
	}{
		{"desfecho", "outcome", r.Outcome}, {"cadastro", "sign-up", r.Signup}, {"cliente", "customer", r.Customer},
		{"data", "time", r.Time}, {"valor", "amount", r.Amount}, {"quantidade", "quantity", r.Quantity},
	} {
		if role.column != nil {
			parts = append(parts, i18n.M(role.pt+" = %s", role.en+" = %s", role.column.Name))
		}
	}
	w.note(i18n.M("colunas deduzidas: %s; `segment-brief init` grava isso para você conferir",
		"columns were guessed: %s; `segment-brief init` writes this down for you to confirm", i18n.List(parts)))
}

func dateText(day int) string {
	return engine.Day(day).Format(time.DateOnly)
}
