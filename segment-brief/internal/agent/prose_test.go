package agent

import "testing"

func TestOnlySourcedNumbersSurvive(t *testing.T) {
	var seen evidence
	seen.add(`{"n":1467,"taxa":0.627812,"intervalo":[0.6028,0.6522],"valor":46123.55,"piso":500}`)
	for prose, want := range map[string]string{
		"São 1.467 pessoas, com 62,8% de churn.":          "São 1.467 pessoas, com 62,8% de churn.",
		"1,467 people churn at 63% (0.63), worth $46,124": "1,467 people churn at 63% (0.63), worth $46,124",
		"Veja L007 e retencao_d30.":                       "Veja L007 e retencao_d30.",
		"1. Entre 60,3% e 65,2%.\n2. Piso de 500.":        "1. Entre 60,3% e 65,2%.\n2. Piso de 500.",
		"São 1467. Recupera 9.100 clientes! Vale testar.": "São 1467. Vale testar.",
		"O churn é de 64%.":                               "",
		"São 63 pessoas.":                                 "",
		"Rende R$ 46.124,99":                              "",
		"Sai 3x mais.\nFim":                               "Fim",
	} {
		seen.cut = 0
		if got := seen.vet(prose); got != want || (seen.cut == 0) != (want == prose) {
			t.Errorf("%q gave %q with %d removed, want %q", prose, got, seen.cut, want)
		}
	}
}
