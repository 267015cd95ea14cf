package export_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"example.com/lifecycle/lifecycle-lint/internal/export"
	"example.com/lifecycle/pkg/journey"
)

// workflow writes an active n8n export from one node a line:
//
//	name | type version fields | parameters | targets of output 0, ... ; of output 1 ...
//
// With no last part, a node leads to the next line.
func workflow(lines string) string {
	var nodes []string
	connections := map[string]any{}
	rows := strings.Split(strings.TrimSpace(lines), "\n")
	for i, row := range rows {
		parts := strings.Split(row, "|")
		if len(parts) < 4 {
			parts = append(parts, "", "")[:4]
			if i+1 < len(rows) {
				parts[3], _, _ = strings.Cut(rows[i+1], "|")
			}
		}
		name, kind := strings.TrimSpace(parts[0]), append(strings.Fields(parts[1]), "", "")
		if !strings.Contains(kind[0], ".") {
			kind[0] = "n8n-nodes-base." + kind[0]
		}
		nodes = append(nodes, fmt.Sprintf(`{"name":%q,"type":%q,"typeVersion":%s,%s"parameters":{%s}}`,
			name, kind[0], cmp.Or(kind[1], "2"), kind[2], parts[2]))
		var outputs []any
		for output := range strings.SplitSeq(parts[3], ";") {
			targets := []any{}
			for target := range strings.SplitSeq(output, ",") {
				if target = strings.TrimSpace(target); target != "" {
					targets = append(targets, map[string]any{"node": target, "type": "main", "index": 0})
				}
			}
			outputs = append(outputs, targets)
		}
		connections[name] = map[string]any{"main": outputs}
	}
	links, _ := json.Marshal(connections)
	return fmt.Sprintf("{\"active\":true,\"nodes\":[\n%s\n],\"connections\":%s}", strings.Join(nodes, ",\n"), links)
}

// flow writes a live Klaviyo export. An action is "type data", linked to the
// next one, or whole JSON. Their ids count from 1.
func flow(name, definition string, actions ...string) string {
	for i, action := range actions {
		if kind, data, _ := strings.Cut(action, " "); action[0] != '{' {
			next := "null"
			if i+1 < len(actions) {
				next = fmt.Sprintf(`"%d"`, i+2)
			}
			action = fmt.Sprintf(`{"type":%q,"data":{%s},"links":{"next":%s}}`, kind, data, next)
		}
		actions[i] = fmt.Sprintf(`{"id":"%d",%s`, i+1, action[1:])
	}
	return fmt.Sprintf(`{"data":{"type":"flow","id":"Ab12Cd","attributes":{"name":%q,"status":"live","definition":{`+
		`"triggers":[{"type":"metric","id":"START"}],%s"entry_action_id":"1","actions":[`+"\n%s\n]}}}}",
		name, definition, strings.Join(actions, ",\n"))
}

func email(message string) string { return `send-email "status":"live","message":{` + message + `}` }

func delay(amount int, unit string) string {
	return fmt.Sprintf(`time-delay "value":%d,"unit":%q`, amount, unit)
}

// groups ANDs its arguments, each of which is ORed conditions.
func groups(each ...string) string {
	return `{"condition_groups":[{"conditions":[` + strings.Join(each, `]},{"conditions":[`) + `]}]}`
}

func count(metric, operator string, value int) string {
	return fmt.Sprintf(`{"type":"profile-metric","metric_id":%q,"measurement":"count","measurement_filter":{"operator":%q,"value":%d},`+
		`"timeframe_filter":{"operator":"flow-start"}}`, metric, operator, value)
}

func read(t testing.TB, text string) *journey.File {
	t.Helper()
	file, err := export.Read("dir/f.json", []byte(text))
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	return file
}
