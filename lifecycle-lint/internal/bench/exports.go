package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"example.com/lifecycle/pkg/benchkit"
)

const loadJSON = `import json, pathlib, sys
for path in pathlib.Path(sys.argv[1]).iterdir():
    with open(path, encoding="utf-8") as file: json.load(file)`

// exports times a whole audit against Python merely reading the same files.
func exports(b *benchkit.B) {
	audit := func(dir string, count int, file func(i int) []byte) benchkit.Sample {
		for i := range count {
			b.Write(fmt.Sprintf("%s/%d.json", dir, i), file(i))
		}
		sample := b.Measure(benchkit.Command{Args: []string{b.Tool, "audit", dir, "--format", "json", "--fail-on", "none"}, Runs: 5})
		if !bytes.Contains(sample.Stdout, fmt.Appendf(nil, `"journeys_audited": %d,`, count)) {
			b.Check(fmt.Errorf("not every file of %s was audited", dir))
		}
		return sample
	}
	compare := func(dir string, file func(i int) []byte) benchkit.Sample {
		ours := audit(dir, 1000, file)
		python := b.Measure(benchkit.Command{Args: []string{b.Python(), "-c", loadJSON, dir}, Runs: 5})
		b.Within("1,000 "+dir+" exports against json.load", ours.Wall, python.Wall, 2)
		return ours
	}
	usual := compare("Klaviyo", klaviyoExport)
	compare("n8n", n8nExport)
	if published, _ := filepath.Glob(filepath.Join(b.Root, "..", "shared", "data", "flows", "*", "*.json")); len(published) > 0 {
		compare("published", func(i int) []byte {
			text, err := os.ReadFile(published[i%len(published)])
			b.Check(err)
			return text
		})
	}
	b.Growth("1,000 → 10,000 Klaviyo exports", usual, audit("tenfold", 10_000, klaviyoExport))
	for _, command := range []string{"import", "timeline", "graph"} {
		b.Growth(command+" of the same", b.Time(command, "Klaviyo"), b.Time(command, "tenfold"))
	}
	b.Growth("diff of the same", b.Time("diff", "Klaviyo", "Klaviyo"), b.Time("diff", "tenfold", "tenfold"))
}

func indented(format string, args ...any) []byte {
	var text bytes.Buffer
	if err := json.Indent(&text, fmt.Appendf(nil, format, args...), "", "  "); err != nil {
		panic(err)
	}
	return text.Bytes()
}

// klaviyoExport is a live flow of two to six delayed e-mails, as the API returns it.
func klaviyoExport(i int) []byte {
	random := rand.New(rand.NewPCG(uint64(i), 1))
	const noOrder = `{"condition_groups":[{"conditions":[{"type":"profile-metric","metric_id":"ORDERS","measurement":"count",
		"measurement_filter":{"type":"numeric","operator":"equals","value":0},"timeframe_filter":{"type":"date","operator":"flow-start"},"metric_filters":null}]}]}`
	var actions []string
	for n, last := 0, 1+random.IntN(5); n <= last; n++ {
		next := fmt.Sprintf(`"wait%d"`, n+1)
		if n == last {
			next = "null"
		}
		actions = append(actions, fmt.Sprintf(`
			{"id":"wait%[1]d","type":"time-delay","data":{"unit":"hours","value":%[2]d,"secondary_value":null,"timezone":"profile",
				"delay_until_weekdays":["monday","tuesday","wednesday","thursday","friday","saturday","sunday"]},"links":{"next":"mail%[1]d"}},
			{"id":"mail%[1]d","type":"send-email","data":{"message":{"from_email":"hello@shop.test","from_label":"Demo Shop","reply_to_email":null,
				"cc_email":null,"bcc_email":null,"subject_line":"Still thinking it over, {{ first_name }}?","preview_text":"Your picks are waiting",
				"template_id":"T%[1]d","smart_sending_enabled":true,"transactional":false,"add_tracking_params":true,"custom_tracking_params":null,
				"additional_filters":%[3]s,"name":"Reminder %[1]d","id":"M%[1]d"},"status":"live"},"links":{"next":%[4]s}}`,
			n, 4+random.IntN(92), []string{"null", noOrder}[random.IntN(2)], next))
	}
	return indented(`{"data":{"type":"flow","id":"F%05[1]d","attributes":{"name":"Abandoned cart %[1]d","status":"live","archived":false,"trigger_type":"Metric",
		"definition":{"triggers":[{"type":"metric","id":"M%[2]d","trigger_filter":null}],"profile_filter":%[3]s,"actions":[%[4]s],
		"entry_action_id":"wait0","reentry_criteria":{"duration":30,"unit":"day"}}}}}`, i, i/2, noOrder, strings.Join(actions, ","))
}

// n8nExport is an active workflow of two to five rounds of wait, lookup, test and e-mail, with notes and HTML bodies.
func n8nExport(i int) []byte {
	random := rand.New(rand.NewPCG(uint64(i), 2))
	var nodes, connections []string
	previous := ""
	add := func(name, kind, parameters string) {
		nodes = append(nodes, fmt.Sprintf(`{"id":"%032x","name":%q,"type":"n8n-nodes-base.%s","position":[%d,240],"parameters":{%s},"typeVersion":2}`,
			random.Uint64(), name, kind, 220*len(nodes), parameters))
		if kind == "stickyNote" {
			return
		}
		if previous != "" {
			connections = append(connections, fmt.Sprintf(`%q:{"main":[[{"node":%q,"type":"main","index":0}]]}`, previous, name))
		}
		previous = name
	}
	add("Cart abandoned", "webhook", `"path":"cart","httpMethod":"POST","options":{}`)
	for n := range 2 + random.IntN(4) {
		days := 1 + random.IntN(4)
		add(fmt.Sprint("Note ", n), "stickyNote", fmt.Sprintf(`"content":%q`, strings.Repeat("## How it works\nConnect the shop, then test.\n", 20)))
		add(fmt.Sprintf("Wait %d days (%c)", days, 'A'+n), "wait", fmt.Sprintf(`"amount":%d,"unit":"days"`, days))
		add(fmt.Sprint("Get order ", n), "shopify", `"operation":"get","orderId":"={{ $json.id }}"`)
		add(fmt.Sprint("Unpaid? ", n), "if", `"conditions":{"combinator":"and","conditions":[{"leftValue":"={{ $json.status }}","rightValue":"open","operator":{"type":"string","operation":"equals"}}]}`)
		add(fmt.Sprint("Send reminder ", n), "gmail", fmt.Sprintf(`"sendTo":"={{ $json.email }}","subject":"Your cart","message":%q`,
			"="+strings.Repeat("<p style=\"margin:0\">Hi {{ $json.name }}, your picks are waiting.</p>\n", 10+random.IntN(40))))
	}
	return indented(`{"id":"W%d","name":"Cart recovery","active":true,"nodes":[%s],"connections":{%s},"settings":{"executionOrder":"v1"}}`,
		i, strings.Join(nodes, ","), strings.Join(connections, ","))
}
