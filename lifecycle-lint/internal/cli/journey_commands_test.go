package cli_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"example.com/lifecycle/pkg/journey"
	"example.com/lifecycle/pkg/llm/llmtest"
	"example.com/lifecycle/pkg/testenv"
	"example.com/lifecycle/pkg/textfile"
)

const sound = `id: welcome
audience:
  segment: customers
  filters: [{field: signup, op: within_days, value: 2}]
  suppression: [unsubscribed, bounced]
holdout: 0.1
success_metric: orders
exit: [{when: timeout, after_days: 30}]
steps:
  - {id: first, type: message, channel: email}
  - {id: wait, type: delay, days: 1}
  - {id: second, type: message, channel: sms, respects_quiet_hours: true}
`

const loudSMS = "  - {id: third, type: message, channel: sms}\n"

func inFolder(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range files {
		if err := textfile.Write(name, []byte(text)); err != nil {
			t.Fatal(err)
		}
	}
}

func TestExitCodes(t *testing.T) {
	inFolder(t, map[string]string{
		"sound/welcome.YML": sound, "sound/compose.yaml": "services: {}", "sound/.hidden/x.yaml": "[", "sound/old/x.yaml": "[",
		"warns.yaml": sound + loudSMS, "fails.yaml": "id: bare", "broken.yaml": "id: [", "typo.yaml": "steps: [{type: delay, days: 1, hour: 2}]", "none/notes.txt": "",
		".lifecycle-lint.yaml": "exclude: [sound/old]",
	})
	for command, want := range map[string]struct {
		code int
		says string
	}{
		"audit sound sound/welcome.YML":                    {0, "No findings in 1 journey."},
		"audit sound":                                      {0, "not journeys: `sound/compose.yaml`"},
		"audit sound/compose.yaml":                         {2, "not a journey"},
		"audit warns.yaml":                                 {0, "warns.yaml:13:5 │ - {id: third, type: message, channel: sms}"},
		"audit warns.yaml --fail-on warning":               {1, "2 warnings"},
		"audit fails.yaml":                                 {1, "L001"},
		"audit --fail-on none fails.yaml":                  {0, "L001"},
		"audit broken.yaml fails.yaml --fail-on none":      {2, "3 errors, 1 warning and 1 remark in 1 journey"},
		"audit sound none":                                 {2, "none holds no journey"},
		"audit nowhere":                                    {2, "nowhere does not exist"},
		"audit":                                            {2, "name a file"},
		"audit sound --config nowhere.yaml":                {2, "nowhere.yaml"},
		"timeline broken.yaml warns.yaml --format json":    {2, `"peak_pressure": 5`},
		"timeline typo.yaml":                               {0, "typo.yaml:1:32: The key `hour`"},
		"graph warns.yaml":                                 {0, "s3 --> s4"},
		"diff sound/welcome.YML warns.yaml":                {0, "one more SMS in week 1; peak pressure 3 → 5"},
		"diff warns.yaml sound/welcome.YML --format md":    {0, "## Findings resolved"},
		"diff warns.yaml warns.yaml":                       {0, "Nothing changes"},
		"diff warns.yaml broken.yaml":                      {2, "cannot be read"},
		"rules l12":                                        {2, "did you mean L012"},
		"rules portfolio-pressure":                         {0, "pressure 7, and the limit is 6"},
		"audit sound --baseline warns.yaml":                {2, "not a baseline"},
		"audit broken.yaml --baseline b --update-baseline": {2, "was not written"},
	} {
		expectRun(t, command, want.code, want.says)
	}
}

func TestNoJourneySlipsThroughAFolder(t *testing.T) {
	indented := "  " + strings.ReplaceAll(sound, "\n", "\n  ")
	for name, file := range map[string]struct {
		text string
		code int
		says string
	}{
		"wrapped.yaml":     {"journey:\n" + indented, 2, "a journey under `journey`"},
		"by-id.yaml":       {"flows:\n welcome:\n" + indented, 2, "L000"},
		"translated.yaml":  {"nome: x\npassos: [{tipo: mensagem}]", 2, "L000"},
		"misspelt.yaml":    {"name: x\naudiance: {}", 2, "L000"},
		"cut.yaml":         {"name: x\nstatus: active", 2, "L000"},
		"no-space.yaml":    {"id:x\nname:y", 2, "L000"},
		"timeout.yaml":     {"exit: {when: timeout, days: 3}", 1, "after_days needs a value"},
		"stpes.yaml":       {strings.Replace(sound, "steps", "stpes", 1), 1, "steps needs a value"},
		"notepad.yaml.txt": {"id: bare", 1, "L001"},
		"slip.yalm":        {"id: bare", 1, "L001"},
		"wrapped.json":     {`{"journey": {"id": "x", "steps": [{"type": "delay"}]}}`, 2, "L000"},
		"half.json":        {`{"name": "x", "acoes": [{"type": "time-delay"}]}`, 2, "L000"},
		"schema.json":      {string(journey.Schema()), 0, "not journeys"},
		"record.json":      {`{"jornada": "j.yaml", "chamadas": [{"arguments": {"id": "x", "steps": [{"type": "delay"}]}}]}`, 0, "not journeys"},
		"package.json":     {`{"name": "n8n-nodes-shop", "version": "1"}`, 0, "not journeys"},
		"ci.yaml":          {"jobs: {test: {steps: [{run: make}]}}\nauth: {audience: api}\naudio: on", 0, "not journeys"},
	} {
		t.Run(name, func(t *testing.T) {
			inFolder(t, map[string]string{"j/ok.yaml": sound, "j/" + name: file.text})
			expectRun(t, "audit j", file.code, file.says)
		})
	}
}

func TestLinkedFoldersAreSearchedOnce(t *testing.T) {
	inFolder(t, map[string]string{"j/ok.yaml": sound, "elsewhere/bare.yaml": "id: bare"})
	for link, target := range map[string]string{"j/shared": "../elsewhere", "j/self": ".", "j/same.yaml": "ok.yaml"} {
		if err := os.Symlink(target, link); err != nil {
			t.Skip(err)
		}
	}
	expectRun(t, "audit j", 1, "L001", "in 2 journeys")
}

func TestJSONReport(t *testing.T) {
	inFolder(t, map[string]string{"j.yaml": sound + loudSMS, "ok.yaml": sound})
	var report struct {
		Journeys int `json:"journeys_audited"`
		Summary  map[string]int
		Findings []map[string]any
	}
	if err := json.Unmarshal([]byte(expectRun(t, "audit j.yaml --format json", 0, "")), &report); err != nil {
		t.Fatal(err)
	}
	if report.Journeys != 1 || len(report.Summary) != 3 || report.Summary["warning"] != 2 || len(report.Findings) != 2 {
		t.Fatalf("%+v", report)
	}
	for key, want := range map[string]any{"rule_id": "L007", "severity": "warning", "journey_id": "welcome", "step_id": "third", "file": "j.yaml", "line": 13.0, "column": 5.0} {
		if got := report.Findings[1][key]; got != want {
			t.Errorf("%s = %v, want %v", key, got, want)
		}
	}
	expectRun(t, "audit ok.yaml --format json", 0, `"findings": []`)
}

// hostile has names that would be markup, a workflow command or a terminal's escape.
const hostile = `id: "x\n::error::y"
name: "<b>[a](b)</b>\e[31m"
steps:
  - {id: "` + "`<img src=x>`" + `\"];click s1 x\n# h", type: message, channel: sms}
`

func TestNamesStayText(t *testing.T) {
	inFolder(t, map[string]string{"a, b.yaml": hostile})
	for command, forbidden := range map[string][]string{
		"audit .":                 {"\x1b", "\n# h"},
		"timeline .":              {"\x1b", "\n# h"},
		"audit . --format md":     {"\x1b", "\n# h", "## <b>", " <img"},
		"audit . --format github": {"\x1b", "\n::error::y", "file=a, b"},
		"graph . --format md":     {"\x1b", "<img", `\"`, ";click s1 x\n"},
	} {
		out := expectRun(t, command, map[bool]int{true: 1}[strings.HasPrefix(command, "audit")], "")
		for _, text := range forbidden {
			if strings.Contains(out, text) {
				t.Errorf("%s printed %q in\n%s", command, text, out)
			}
		}
	}
	expectRun(t, "audit . --format github", 1, "::warning file=a%2C b.yaml,line=4,col=5,title=L007 ")
}

// sarifSchema is OASIS's own, which the library carries as a constant that it does not export.
func sarifSchema(t *testing.T) *jsonschema.Schema {
	t.Helper()
	dir, err := exec.Command("go", "list", "-f", "{{.Dir}}", reflect.TypeFor[sarif.Report]().PkgPath()).Output()
	if err != nil {
		t.Fatal(err)
	}
	source, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(dir)), "schema.go"))
	if err != nil {
		t.Fatal(err)
	}
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(source[bytes.IndexByte(source, '`')+1 : bytes.LastIndexByte(source, '`')]))
	compiler := jsonschema.NewCompiler()
	if err != nil || compiler.AddResource("sarif.json", document) != nil {
		t.Fatal("no schema in the library: ", err)
	}
	return compiler.MustCompile("sarif.json")
}

func TestSARIFFitsItsSchema(t *testing.T) {
	schema := sarifSchema(t)
	if schema.Validate(map[string]any{"version": "2.1.0", "runs": []any{map[string]any{}}}) == nil {
		t.Fatal("the schema takes a run with no tool")
	}
	inFolder(t, map[string]string{"flows/a b.yaml": hostile, "flows/broken.yaml": "id: [", "flows/other.yaml": "a: 1", "ok.yaml": sound})
	for path, code := range map[string]int{"flows": 2, "ok.yaml": 0} {
		text := []byte(expectRun(t, "audit --format sarif "+path, code, ""))
		var log sarif.Report
		var document any
		if err := errors.Join(json.Unmarshal(text, &log), json.Unmarshal(text, &document)); err != nil {
			t.Fatal(err)
		}
		if err := schema.Validate(document); err != nil {
			t.Error(err)
		}
		for _, result := range log.Runs[0].Results {
			uri := *result.Locations[0].PhysicalLocation.ArtifactLocation.URI
			if *log.Runs[0].Tool.Driver.Rules[result.RuleIndex].ID != *result.RuleID || uri != "flows/a%20b.yaml" && uri != "flows/broken.yaml" {
				t.Errorf("%s at %s has rule index %d", *result.RuleID, uri, result.RuleIndex)
			}
		}
	}
}

func TestBaseline(t *testing.T) {
	twin := func(id string) string { return strings.Replace(sound, "id: welcome", "id: "+id, 1) }
	inFolder(t, map[string]string{"j/a.yaml": twin("a") + loudSMS, "j/b.yaml": twin("b"), "j/c.yaml": twin("c")})
	const gate = "audit j --fail-on warning --baseline accepted.json"
	expectRun(t, gate, 2, "once more with --update-baseline")
	expectRun(t, gate, 2, "does not exist")
	expectRun(t, gate+" --update-baseline", 0, "Baseline written", "4 accepted")

	saveFile(t, "j/a.yaml", "# lines move\n\n"+twin("a")+loudSMS)
	saveFile(t, "j/c.yaml", twin("c")+"status: paused\n")
	expectRun(t, gate, 0, "No findings")
	saveFile(t, "j/d.yaml", twin("d"))
	expectRun(t, gate, 1, "1 error and 1 warning")
	saveFile(t, "j/d.yaml", twin("d")+"status: draft\n")
	saveFile(t, "j/a.yaml", twin("a")+loudSMS+"  - {id: worse, type: message, channel: email}\n")
	expectRun(t, gate, 1, "L006", "1 warning in")

	saveFile(t, "accepted.json", expectRun(t, "audit j --format json", 1, ""))
	expectRun(t, gate, 0, "No findings")
}

func TestExplainChangesNoVerdict(t *testing.T) {
	inFolder(t, map[string]string{"j.yaml": sound + loudSMS})
	model := llmtest.New(t, llmtest.Script(llmtest.Text("1. Drop `third`."), llmtest.Fail(http.StatusUnauthorized)))
	for _, variable := range model.Env() {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	expectRun(t, "audit j.yaml --explain --model m --fail-on warning", 1, "written by a model", "1. Drop `third`.", "2 warnings")
	if asked := model.Requests()[0].Messages[1].Content; !strings.Contains(asked, `"L007":1`) || strings.Contains(asked, "j.yaml") {
		t.Errorf("the model was sent %s", asked)
	}
	expectRun(t, "audit j.yaml --explain --model m", 0, "--explain gave no plan", "2 warnings")
}

func TestDiffOfRevisions(t *testing.T) {
	testenv.Program(t, "git")
	inFolder(t, map[string]string{"crm/flows/welcome.yaml": sound, "crm/flows/.draft/x.yaml": "[", "elsewhere.yaml": "["})
	git := func(script string) {
		command := exec.Command("git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, strings.Fields(script)...)...)
		command.Env = []string{"HOME=" + t.TempDir(), "PATH=" + os.Getenv("PATH")}
		if output, err := command.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
	}
	git("init")
	git("add .")
	git("commit -m first")
	t.Chdir("crm")
	saveFile(t, "flows/welcome.yaml", sound+loudSMS)
	saveFile(t, "flows/new.yaml", "id: new\nstatus: draft")
	const story = "one more SMS in week 1"
	expectRun(t, "diff HEAD flows", 0, story, "new journey", "warning L007")
	expectRun(t, "diff HEAD:crm/flows/welcome.yaml flows/welcome.yaml", 0, story)
	git("add .")
	git("commit -m second")
	expectRun(t, "diff HEAD~1 HEAD", 0, story)
	expectRun(t, "diff HEAD HEAD~1 flows --format json", 0, "one fewer SMS in week 1", `"change": "removed"`)
	expectRun(t, "diff HEAD:./flows HEAD:crm", 0, "Nothing changes for a customer in 2 journeys")
	expectRun(t, "diff HEAD:flows flows", 2, "flows does not exist at HEAD")
	expectRun(t, "diff nowhere flows", 2, "neither a path nor a git revision")
}
