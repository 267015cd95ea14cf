package agent

import "testing"

func TestOnlySourcedNumbersSurvive(t *testing.T) {
	var seen evidence
	seen.add(`{"n":1467,"taxa":0.627812,"intervalo":[0.6028,0.6522],"valor":46123.55,"piso":500,"dias":30}`)
	for prose, want := range map[string]string{
		"São 1.467 pessoas, com 62,8% de churn.":                            "São 1.467 pessoas, com 62,8% de churn.",
		"1,467 people churn at 63% (0.63), worth $46,124":                   "1,467 people churn at 63% (0.63), worth $46,124",
		"Veja L007 e retencao_d30.":                                         "Veja L007 e retencao_d30.",
		"1. Entre 60,3% e 65,2%.\n2. Piso de 500.":                          "1. Entre 60,3% e 65,2%.\n2. Piso de 500.",
		"São 1467. Recupera 9.100 clientes! Vale testar.":                   "São 1467. Vale testar.",
		"O churn é de 64%.":                                                 "",
		"São 63 pessoas.":                                                   "",
		"Rende R$ 46.124,99":                                                "",
		"Em 30 dias. O churn cai 30%.":                                      "Em 30 dias.",
		"Recupera novecentos clientes. São duas mensagens, em trinta dias.": "São duas mensagens, em trinta dias.",
		"It saves forty-four percent. Sixty-three per cent leave. The floor is five hundred.": "Sixty-three per cent leave. The floor is five hundred.",
		"São mil quatrocentas e sessenta e sete. Saem três vezes mais.":                       "São mil quatrocentas e sessenta e sete.",
		"Vale R$ 46 mil, com IC de 95%. Rende 30 mil.":                                        "Vale R$ 46 mil, com IC de 95%.",
		"The 95% CI starts at 60.3%. It wins back 95%.":                                       "The 95% CI starts at 60.3%.",
		"Sai 3x mais.\nFim": "Fim",
	} {
		seen.cut = 0
		if got := seen.vet(prose); got != want || (seen.cut == 0) != (want == prose) {
			t.Errorf("%q gave %q with %d removed, want %q", prose, got, seen.cut, want)
		}
	}
}
