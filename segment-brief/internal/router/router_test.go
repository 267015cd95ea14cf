package router_test

import (
	"fmt"
	"testing"

	"example.com/lifecycle/segment-brief/internal/router"
)

func TestRephrasings(t *testing.T) {
	for want, questions := range map[string][]string{
		"{exploracao [run_sql]}": {
			"", "What data do we have?", "QUAIS EVENTOS EXISTEM", "How many active students per plan?",
			"Quantas jornadas existem?", "Quantas propostas foram enviadas?", "Qual a proporção de anuais?",
			"Liste as campanhas de março", "Quantos comparecimentos houve?", "Quantos clientes há em cada segmento?",
			"Liste os planos, sem propor jornada", "Quero ver as campanhas",
		},
		"{diagnostico [run_sql rfm]}": {
			"compare o CHURN por canal de aquisicao", "Por que os mensais cancelam?", "Why do monthly customers leave?",
			"Show the RFM of inactive users", "Qual segmento tem a maior evasão?", "Faça um diagnóstico dos mensais",
			"Analise a evasão, mas não proponha uma jornada", "Quem cancela mais?",
		},
		"{diagnostico [run_sql cohort_size]}": {
			"How big is the affiliates cohort?", "Dimensione o público de afiliados", "qual e o TAMANHO do segmento anual",
		},
		"{diagnostico [run_sql cohort_size rfm]}": {"Compare o churn e o tamanho das coortes"},
		"{proposta [run_sql cohort_size rfm propose_journey]}": {
			"Which segment should we work on?", "Propose a journey for monthly affiliates", "Monte uma régua de ativação",
			"Que segmento a gente deveria estar trabalhando?", "Em qual público devemos focar?", "Como reduzir o churn?",
			"Jornada para afiliados mensais", "Quero uma campanha de reativação", "Who should we target?",
			"Design a win-back flow", "O que podemos fazer com os inativos?", "Sugira uma regua",
		},
	} {
		for _, question := range questions {
			if got := fmt.Sprint(router.Of(question)); got != want {
				t.Errorf("%q: got %s, want %s", question, got, want)
			}
		}
	}
}
