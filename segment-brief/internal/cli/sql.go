package cli

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"example.com/lifecycle/pkg/cmdline"
	"example.com/lifecycle/segment-brief/internal/guard"
	"example.com/lifecycle/segment-brief/internal/warehouse"
)

func sqlCommand() *cli.Command {
	return &cli.Command{
		Name:      "sql",
		Usage:     "run one read-only query, through the guard that a model's queries go through",
		ArgsUsage: `"SELECT …"`,
		Description: `A file's table is named after it. customer_base has one row for each customer with an
outcome, customer_audience those whom a journey can still reach, and customer_rfm their scores.

Examples:
  segment-brief sql "SHOW TABLES"
  segment-brief sql "SELECT plan, count(*) FROM customers GROUP BY plan" --data customers.csv
  segment-brief sql "DESCRIBE customer_base" --data exports/ --format json`,
		Flags:  append(dataFlags(), cmdline.FormatFlag("text", "json"), cmdline.LangFlag()),
		Action: runSQL,
	}
}

func runSQL(c *cli.Context) error {
	if c.NArg() != 1 {
		return cmdline.Usage(c, "give one query, in quotes")
	}
	data, err := openData(c)
	if err != nil {
		return err
	}
	defer data.Close()
	result, err := data.RunSQL(c.Context, c.Args().First())
	noteSynthetic(c)
	printNotes(c, data)
	if err != nil {
		return err
	}
	if cmdline.Format(c) == "json" {
		return cmdline.WriteJSON(c.App.Writer, result)
	}
	text := resultTable(result)
	if result.Truncated {
		text += cmdline.Lang(c).T("… cortado em %d linhas\n", "… cut at %d rows\n", guard.MaxRows)
	}
	_, err = fmt.Fprint(c.App.Writer, text)
	return err
}

func resultTable(result *warehouse.Result) string {
	oneLine := func(cell any) string { return cmdline.OneLine(fmt.Sprint(cell)) }
	align := []byte(strings.Repeat("l", len(result.Columns)))
	rows := make([][]string, 1+len(result.Rows))
	for i, name := range result.Columns {
		rows[0] = append(rows[0], oneLine(name))
		for j, row := range result.Rows {
			cell := row[i]
			switch cell.(type) {
			case nil:
				cell = "NULL"
			case json.Number:
				align[i] = 'r'
			}
			rows[j+1] = append(rows[j+1], oneLine(cell))
		}
	}
	return cmdline.Table(string(align), rows)
}
