package ask_test

import (
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"example.com/lifecycle/pkg/testenv"
)

type ranking struct {
	Rows    int
	Cohorts []struct {
		N int
		Z float64
	}
	LeftOut []struct{ Column string } `json:"left_out"`
}

type readout struct {
	Arms []struct {
		Arm, Verdict       string
		N, Hits            int
		Lift, Low, High, P float64
		Revenue            struct {
			PerPerson float64 `json:"per_person"`
		}
	}
	Warnings []string
}

func TestTelco(t *testing.T) {
	path := testenv.Shared(t, "customers/telco.csv")
	data := []string{"--data", path, "--outcome", "Churn"}
	stayed, members := map[string]bool{}, 0
	for _, row := range rowsOf(t, read(t, path)) {
		if tenure, _ := strconv.Atoi(row[5]); tenure <= 29 && row[8] == "Fiber optic" && row[15] == "Month-to-month" {
			if members++; row[20] == "No" {
				stayed[row[0]] = true
			}
		}
	}
	got := ask(t, 0, append(data, question)...)
	if got.Cohort.N != members || got.Cohort.Reachable != len(stayed) || got.Cohort.Rate != float64(members-len(stayed))/float64(members) {
		t.Errorf("got %+v; the file has %d, of whom %d stayed", got.Cohort, members, len(stayed))
	}
	audited(t, got.Journey)
	near(t, "z", runJSON[ranking](t, 0, append([]string{"scan"}, data...)...).Cohorts[0].Z, 31.4408, 0.001)

	exported, _ := run(t, 0, append([]string{"export", got.Journey}, data...)...)
	for _, row := range rowsOf(t, exported) {
		if !stayed[row[0]] {
			t.Errorf("%s has left, is in no cohort or is listed twice", row[0])
		}
		delete(stayed, row[0])
	}
	if len(stayed) > 0 {
		t.Errorf("%d people are missing from the export", len(stayed))
	}
}

// The scan's own tests draw a hundred tables of noise; this checks a few through the whole program.
func TestTelcoShuffled(t *testing.T) {
	lines := strings.Split(strings.TrimSpace(read(t, testenv.Shared(t, "customers/telco.csv"))), "\n")
	rows := lines[1:]
	for seed := range uint64(3) {
		rand.New(rand.NewPCG(seed, 0)).Shuffle(len(rows), func(i, j int) {
			a, b := strings.LastIndex(rows[i], ","), strings.LastIndex(rows[j], ",")
			rows[i], rows[j] = rows[i][:a]+rows[j][b:], rows[j][:b]+rows[i][a:]
		})
		stdout, _ := run(t, 1, "ask", question, "--data", write(t, "shuffled.csv", strings.Join(lines, "\n")), "--outcome", "Churn", "--out", t.TempDir())
		contains(t, stdout, "Nenhuma coorte se destaca")
	}
}

func TestHillstrom(t *testing.T) {
	path := testenv.Shared(t, "customers/hillstrom.csv.gz")
	for outcome, want := range map[string][2][3]float64{
		"visit":      {{7.659, 6.9954, 8.3226}, {4.5233, 3.8894, 5.1572}},
		"conversion": {{0.6805, 0.5, 0.861}, {0.3111, 0.1499, 0.4723}},
	} {
		got := runJSON[readout](t, 0, "readout", "--data", path, "--arm", "segment", "--control", "No E-Mail", "--outcome", outcome)
		near(t, "the control's revenue", got.Arms[0].Revenue.PerPerson, 13908.33/21306, 1e-6)
		for i, arm := range got.Arms[1:] {
			for k, figure := range []float64{arm.Lift, arm.Low, arm.High} {
				near(t, outcome+" in "+arm.Arm, 100*figure, want[i][k], 0.0001)
			}
		}
	}
	got := runJSON[ranking](t, 0, "scan", "--data", path, "--outcome", "visit")
	near(t, "z", got.Cohorts[0].Z, 23.2802, 0.001)
}

func TestCDNOW(t *testing.T) {
	got := ask(t, 0, question, "--data", testenv.Shared(t, "customers/cdnow_sample.csv"))
	if j := audited(t, got.Journey); !strings.HasPrefix(j.SuccessMetric, "recompra") || got.Cohort.Rate < got.Cohort.RestRate+0.2 || got.Cohort.Reachable < 500 {
		t.Errorf("%+v\n%s", got.Cohort, read(t, got.Journey))
	}
}
