package ask_test

import (
	"fmt"
	"strings"
	"testing"
)

const everyShopper = `id: come_back
audience: {segment: shoppers, filters: [{field: frequency, op: gte, value: 1}]}
holdout: 0.2
steps: [{id: hi, type: message, channel: email}]
exit: [{when: timeout, after_days: 30}]
`

func TestExportThenReadout(t *testing.T) {
	orders := "customer_id,order_date,amount\n"
	for id := range 2000 {
		orders += fmt.Sprintf("%05d,2025-01-%02d,10\n%05[1]d,2025-03-%02[2]d,20\n", id, 1+id%31)
	}
	before, journey := write(t, "orders.csv", orders), write(t, "come_back.yaml", everyShopper)
	exported, _ := run(t, 0, "export", journey, "--data", before)
	contains(t, exported, "\n00007,", ",come_back,2025-03-31,0.2,30,1\n")

	// Half of the treated and a tenth of the holdout order again; the rest have no later row.
	sizes, buyers := map[string]int{}, map[string]int{}
	for _, row := range rowsOf(t, exported) {
		if sizes[row[1]]++; sizes[row[1]]%map[string]int{"treatment": 2, "holdout": 10}[row[1]] == 0 {
			buyers[row[1]]++
			orders += row[0] + ",2025-05-10,30\n"
		}
	}
	after, assignment := write(t, "orders.csv", orders+"99999,2025-05-11,5\n"), write(t, "audience.csv", exported)
	again, _ := run(t, 0, "export", journey, "--data", after, "--date", "2025-03-31")
	if !strings.HasPrefix(again, exported) {
		t.Error("newer data moved somebody to another arm")
	}

	got := runJSON[readout](t, 0, "readout", "--assignment", assignment, "--data", after)
	for _, arm := range got.Arms {
		if arm.N != sizes[arm.Arm] || arm.Hits != buyers[arm.Arm] {
			t.Errorf("%+v, want %d of %d", arm, buyers[arm.Arm], sizes[arm.Arm])
		}
		near(t, "revenue", arm.Revenue.PerPerson, 30*float64(arm.Hits)/float64(arm.N), 1e-9)
	}
	if got.Arms[1].Verdict != "higher" || len(got.Warnings) > 0 {
		t.Errorf("%+v", got)
	}

	stdout, _ := run(t, 0, "readout", "--assignment", assignment, "--data", before, "--lang", "en")
	contains(t, stdout, "too early")
	trimmed := strings.Replace(exported, ",holdout,come_back", ",treatment,come_back", 200)
	stdout, _ = run(t, 0, "readout", "--assignment", write(t, "audience.csv", trimmed), "--data", after, "--lang", "en")
	contains(t, stdout, "do not match the plan")
	_, stderr := run(t, 2, "readout", "--assignment", write(t, "audience.csv", strings.ReplaceAll(exported, "\n0", "\nx")), "--data", after)
	contains(t, stderr, "none of the assignment's ids")
}

func TestExportRefusesAJourneyThatItMightMisread(t *testing.T) {
	data := members(t, "monthly", 0.5)
	for text, cause := range map[string]string{
		everyShopper: `no field "frequency"`,
		strings.Replace(everyShopper, "filters", "filtres", 1): "filtres",
		strings.Replace(everyShopper, "holdout: 0.2", "", 1):   "no holdout",
	} {
		_, stderr := run(t, 2, append([]string{"export", write(t, "j.yaml", text)}, data...)...)
		contains(t, stderr, cause)
	}
}

func TestReadoutOnANewerTable(t *testing.T) {
	exported, _ := run(t, 0, append([]string{"export", write(t, "j.yaml", strings.Replace(everyShopper, "frequency", "monthly_fee", 1))}, members(t, "monthly", 0.5)...)...)
	rows := ""
	for i, row := range rowsOf(t, exported) {
		rows += fmt.Sprintf("%s,%t\n", row[0], i%map[string]int{"treatment": 10, "holdout": 3}[row[1]] == 0)
	}
	for outcome, want := range map[string]string{"churn": "it worked: the rate is lower", "converted": "it did harm: the rate is lower"} {
		newer := write(t, "newer.csv", "customer_id,"+outcome+"\n"+rows)
		stdout, _ := run(t, 0, "readout", "--assignment", write(t, "a.csv", exported), "--data", newer, "--outcome", outcome, "--lang", "en")
		contains(t, stdout, want)
	}
}
