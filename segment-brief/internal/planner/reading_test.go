package planner

import (
	"fmt"
	"strings"
	"testing"
)

func TestReading(t *testing.T) {
	fields := []field{
		{name: "canal_aquisicao", values: []string{"afiliados", "google_ads", "orgânico"}},
		{name: "plano", values: []string{"Mensal", "Anual"}},
		{name: "Partner", values: []string{"Yes", "No"}},
		{name: "Contract", values: []string{"Month-to-month", "One year"}},
		{name: "segment", values: []string{"varejo", "Melhor"}},
		{name: "UF", values: []string{"SP", "SE", "PA"}},
		{name: "MonthlyCharges", numeric: true},
		{name: "TotalCharges", numeric: true},
		{name: "aula_assistida_d7", numeric: true},
	}
	for question, want := range map[string]string{
		"Proponha uma régua para afiliadas MENSAIS":               "canal_aquisicao equals [afiliados]; plano equals [Mensal]",
		"Propose a journey for monthly affiliates":                "canal_aquisicao equals [afiliados]; plano equals [Mensal]",
		"Compare o churn por canal de aquisição no plano anual":   "plano equals [Anual]; by canal_aquisicao",
		"Which segment should we work on?":                        "",
		"Que segmento trabalhar para reter melhor?":               "",
		"Compare o churn por segmento":                            "by segment",
		"Compare mensais e anuais":                                "plano in [Mensal Anual]",
		"Jornada para organicos, exceto os do plano anual":        "canal_aquisicao equals [orgânico]; plano not_equals [Anual]",
		"Régua para quem tem menos de duas aulas":                 "aula_assistida_d7 lt [2]",
		"Journey for month-to-month with total charges <= 99,5":   "Contract equals [Month-to-month]; TotalCharges lte [99.5]",
		"Average monthly charges by contract, where Partner = No": "Partner equals [No]; by Contract; of MonthlyCharges",
		"Compare o churn por contrato em SP, se for possível":     "UF equals [SP]; by Contract; ignored possível",
		"Por que quem tem TotalCharges > 1.500 cancela?":          "of TotalCharges; ignored >; ignored 1.500",
		"Proponha uma jornada para quem mora perto do mar":        "ignored mora; ignored perto; ignored mar",
	} {
		r := read(question, fields)
		var got []string
		for _, f := range r.filters {
			got = append(got, fmt.Sprint(f.Field, " ", f.Op, " ", f.Values))
		}
		for i, words := range [][]string{r.groups, r.measures, r.ignored()} {
			for _, word := range words {
				got = append(got, []string{"by ", "of ", "ignored "}[i]+word)
			}
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("%s\n got %s\nwant %s", question, strings.Join(got, "; "), want)
		}
	}
}
