package ask_test

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/lifecycle/pkg/stats"
)

// countStudents works out the generated base's rates from its CSV files, with none of the program's code.
func countStudents(t *testing.T, dir string) map[string]stats.Count {
	t.Helper()
	day := func(text string) int {
		date, err := time.Parse(time.DateOnly, text)
		if err != nil {
			t.Fatal(err)
		}
		return int(date.Unix() / 86400)
	}
	students := rowsOf(t, read(t, filepath.Join(dir, "alunos.csv")))
	enrolled, classes, stayed, last := map[string]int{}, map[string]int{}, map[string]bool{}, 0
	for _, s := range students {
		enrolled[s[0]] = day(s[3])
	}
	for _, e := range rowsOf(t, read(t, filepath.Join(dir, "eventos.csv"))) {
		last = max(last, day(e[1]))
		switch age := day(e[1]) - enrolled[e[0]]; {
		case age < 7 && e[2] == "aula_assistida":
			classes[e[0]]++
		case age >= 61 && age <= 90:
			stayed[e[0]] = true
		}
	}
	counts := map[string]stats.Count{}
	for _, s := range students {
		planted := s[4] == "afiliados" && s[5] == "mensal" && classes[s[0]] < 2
		for group, in := range map[string]bool{"planted": planted, "other monthly": s[5] == "mensal" && !planted, "organic": s[4] == "organico", "paid": s[4] != "organico"} {
			if count := counts[group]; in && enrolled[s[0]]+90 <= last {
				if count.N++; !stayed[s[0]] {
					count.Hits++
				}
				counts[group] = count
			}
		}
	}
	return counts
}

func TestFindsThePlantedCohortUnderAnySeed(t *testing.T) {
	seeds := []string{"7", "77"}
	if testing.Short() {
		seeds = seeds[:1]
	}
	for _, seed := range seeds {
		dir := t.TempDir()
		run(t, 0, "generate", "--seed", seed, "--out", dir)
		counts := countStudents(t, dir)
		for group, want := range map[string]float64{"planted": 0.44, "other monthly": 0.28, "paid": 0.31, "organic": 0.22} {
			near(t, group, counts[group].Rate(), want, 0.015)
		}
		got, planted := ask(t, 0, question, "--data", dir), counts["planted"]
		if got.Cohort.Where != `"canal" = 'afiliados' AND "plano" = 'mensal' AND "aula_assistida_d7" <= 1` || got.Cohort.N != planted.N || got.Cohort.Rate != planted.Rate() || planted.N < 1200 {
			t.Errorf("seed %s: got %+v, and the files hold %+v", seed, got.Cohort, planted)
		}
		if size := *audited(t, got.Journey).Audience.EstimatedSize; size != got.Cohort.Reachable {
			t.Errorf("estimated_size is %d, and %d are within reach", size, got.Cohort.Reachable)
		}
	}
}

func TestEveryQueryInTheBriefRuns(t *testing.T) {
	got := ask(t, 0, question, "--lang", "en")
	queries := regexp.MustCompile("(?s)```sql\n(.*?)```").FindAllStringSubmatch(read(t, got.Brief[0]), -1)
	if len(queries) < 5 {
		t.Fatalf("the brief has %d queries", len(queries))
	}
	var results []string
	for _, query := range queries {
		result := runJSON[struct {
			Rows      [][]any
			Truncated bool
		}](t, 0, "sql", query[1])
		if len(result.Rows) == 0 || result.Truncated {
			t.Errorf("%s gave %+v", query[1], result)
		}
		results = append(results, fmt.Sprint(result.Rows))
	}
	contains(t, results[0], fmt.Sprint("[true ", got.Cohort.N, " "))
	// Only the 167 who are still in their first 90 days can be lost at the cohort's rate.
	contains(t, results[2], fmt.Sprint("[[false ", got.Cohort.Reachable-167, " "), "[true 167 ")
	contains(t, results[4], "[[1 1671 524]]")
	contains(t, read(t, got.Brief[0]), "about 74 of the 167 are lost", "less the 1,354 in stronger cohorts | 1,671 | 31.4%", "Only 7 days after sign-up")
}

func TestEval(t *testing.T) {
	for _, provider := range []string{"scripted", "offline"} {
		stdout, _ := run(t, 0, "eval", "--provider", provider)
		contains(t, stdout, "roteamento: 10/10", "sessões: 3/3")
	}
}

func TestQuestionsThatNameASegment(t *testing.T) {
	for asked, want := range map[string]string{
		"Proponha uma régua para afiliados mensais":                                         `canal = 'afiliados' AND plano = 'mensal'`,
		"Compare churn por canal e proponha jornada para o pior":                            `canal = 'afiliados'`,
		"Propose a journey for affiliates who had fewer than two classes in the first week": `canal = 'afiliados' AND aula_assistida_d7 < 2`,
		"Que segmento trabalhar entre os mensais?":                                          `plano = 'mensal' AND canal = 'afiliados' AND aula_assistida_d7 <= 1`,
	} {
		if got := ask(t, 0, asked); strings.ReplaceAll(got.Cohort.Where, `"`, "") != want || len(got.Notes) > 0 {
			t.Errorf("%s: %s %v", asked, got.Cohort.Where, got.Notes)
		}
	}
}

func TestNoJourneyForOtherPeopleThanThoseAskedAbout(t *testing.T) {
	data := members(t, "monthly", 0.5)
	for asked, exit := range map[string]int{
		"Proponha uma jornada para clientes VIP": 1, "Propose a journey for customers over 50": 1, "Propose a journey for Germany": 1,
		"Propose a journey for high monthly fee customers": 1, "Propose a journey for high risk customers": 0,
		"Propose a 30 day journey for the riskiest customers": 0, "PROPONHA UMA JORNADA PARA O SEGMENTO CRÍTICO": 0,
	} {
		ask(t, exit, append(data, asked)...)
	}
	if got := ask(t, 0, append(data, "Propose a journey for those with a monthly fee of at most 30")...); got.Cohort.Where != `"monthly_fee" <= 30` {
		t.Errorf("got %s", got.Cohort.Where)
	}
}

func TestQuestionsThatProposeNothing(t *testing.T) {
	data := members(t, "monthly", 0.5)
	for asked, want := range map[string][]string{
		"What data do we have?":           {"members: 3,000 rows", "hidden as personal: name, email"},
		"How many customers per plan?":    {"monthly   1,000"},
		"Compare churn by monthly fee":    {"40 – 40"},
		"Why do monthly customers leave?": {"plan = monthly", "No cohort stands out"},
		"How big is the annual cohort?":   {"1,000 people with a known outcome, above the floor"},
		"Why is it raining?":              {"takes no account of: raining"},
	} {
		out := t.TempDir()
		stdout, _ := run(t, 0, append([]string{"ask", asked, "--lang", "en", "--out", out}, data...)...)
		contains(t, stdout, want...)
		if files, _ := filepath.Glob(filepath.Join(out, "*")); len(files) != 1 || !strings.HasSuffix(files[0], ".json") {
			t.Errorf("%s wrote %v", asked, files)
		}
	}
}

func TestNoiseEndsWithNoJourney(t *testing.T) {
	stdout, _ := run(t, 1, append([]string{"ask", question, "--out", t.TempDir()}, members(t, "monthly", 0.2)...)...)
	contains(t, stdout, "Nenhuma coorte se destaca", "nenhuma jornada aprovada")
}

const liveJourney = `id: upsell
audience: {segment: clientes, filters: [{field: plan, op: equals, value: monthly}], suppression: [unsubscribed, bounced]}
success_metric: revenue
steps:
  - {id: a, type: message, channel: sms, respects_quiet_hours: true}
  - {id: b, type: message, channel: whatsapp, respects_quiet_hours: true}
  - {id: c, type: message, channel: push, respects_quiet_hours: true}
exit: [{when: timeout, after_days: 7}]
`

func TestPortfolioOverloadIsMendedInTheSecondRound(t *testing.T) {
	got := ask(t, 0, append(members(t, "monthly", 0.5), question, "--portfolio", filepath.Dir(write(t, "upsell.yaml", liveJourney)))...)
	first := got.Calls[len(got.Calls)-2]
	if first.Verdict != "reprovado" || !slices.Contains(first.Findings, "L012") || !slices.Contains(audited(t, got.Journey).Audience.Suppression, "journey:upsell") {
		t.Errorf("first round %+v, and then:\n%s", first.Findings, read(t, got.Journey))
	}
}

func TestAnEditedJourneyIsNeverOverwritten(t *testing.T) {
	edited := write(t, "retencao_monthly.yaml", "# mine\n")
	got := runJSON[record](t, 0, append([]string{"ask", question, "--out", filepath.Dir(edited)}, members(t, "monthly", 0.5)...)...)
	if read(t, edited) != "# mine\n" || filepath.Base(got.Journey) != "retencao_monthly-2.yaml" {
		t.Errorf("the journey went to %s", got.Journey)
	}
}

func TestCellTextStaysText(t *testing.T) {
	got := ask(t, 0, append(members(t, "<img src=x> o'brien | [a](b) `c`", 0.5), question)...)
	if got.Cohort.N != 1000 || strings.Contains(read(t, got.Brief[1]), "<img") {
		t.Errorf("n is %d, or the page holds the cell as markup", got.Cohort.N)
	}
	contains(t, read(t, got.Brief[0]), "plan = \\<img src=x> o'brien \\| \\[a\\](b) \\`c\\`")
	audited(t, got.Journey)
}

func TestGenerateReplacesOnlyItsOwnFiles(t *testing.T) {
	mine := write(t, "alunos.csv", "mine\n")
	run(t, 2, "generate", "--students", "50", "--out", filepath.Dir(mine))
	dir := t.TempDir()
	run(t, 0, "generate", "--students", "50", "--out", dir, "--parquet")
	run(t, 0, "generate", "--students", "60", "--out", dir)
	if files, _ := filepath.Glob(filepath.Join(dir, "*")); read(t, mine) != "mine\n" || len(files) != 3 {
		t.Errorf("the folder holds %v", files)
	}
}

func TestAGoodOutcomeIsRaised(t *testing.T) {
	table := strings.Replace(read(t, members(t, "monthly", 0.5)[1]), "churn", "converted", 1)
	got := ask(t, 0, question, "--lang", "en", "--data", write(t, "members.csv", table), "--outcome", "converted")
	text := read(t, got.Brief[0])
	contains(t, text, "detect a rise of", "who do not yet")
	if j := audited(t, got.Journey); j.SuccessMetric != "conversion" || strings.Contains(text, "already left") || strings.Contains(text, "are lost") {
		t.Errorf("%s\n%s", j.SuccessMetric, text)
	}
}

func TestAnOutcomeThatSaysWhoStayedIsRefused(t *testing.T) {
	table := strings.Replace(read(t, members(t, "monthly", 0.5)[1]), "churn", "active", 1)
	data := []string{"ask", question, "--out", t.TempDir(), "--data", write(t, "members.csv", table), "--outcome"}
	_, stderr := run(t, 2, append(data, "active")...)
	contains(t, stderr, "says who stayed")
	run(t, 0, append(data, "active=no")...)
}
