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
			"Quantos alunos conseguimos reter?", "How many recommendations were sent?", "Quais clientes estão trabalhando?",
			"Which customers have a target plan?", "Liste os eventos de recomendação", "Which customers received a campaign?",
			"Que jornadas já temos para afiliados?", "Qual a jornada do aluno para cancelar?", "Quantos clientes cancelaram em março?",
			"Don't propose anything, just show the tables", "Quantos clientes o app recomenda?",
		},
		"{diagnostico [run_sql rfm]}": {
			"compare o CHURN por canal de aquisicao", "Por que os mensais cancelam?", "Why do monthly customers leave?",
			"Show the RFM of inactive users", "Qual segmento tem a maior evasão?", "Faça um diagnóstico dos mensais",
			"Analise a evasão, mas não proponha uma jornada", "Quem cancela mais?",
			"Qual canal tem mais cancelamentos?", "Qual plano perde mais alunos?", "O que leva os mensais a cancelar?", "Cancellation rate by plan",
			"Qual a taxa de cancelamento por plano?", "Which channel loses the most students?", "Qual canal retém melhor?", "Quem está saindo?",
			"Por que não conseguimos reter os mensais?", "Why do we fail to retain monthly students?", "Who is most likely to cancel?",
			"Não quero uma jornada, só compare os canais",
		},
		"{diagnostico [run_sql cohort_size]}": {
			"How big is the affiliates cohort?", "Dimensione o público de afiliados", "qual e o TAMANHO do segmento anual",
			"Quantos alunos há no segmento de afiliados?", "Is the affiliate segment large enough to test?", "How many people are in the affiliates segment?",
		},
		"{diagnostico [run_sql cohort_size rfm]}": {"Compare o churn e o tamanho das coortes"},
		"{proposta [run_sql cohort_size rfm propose_journey]}": {
			"Which segment should we work on?", "Propose a journey for monthly affiliates", "Monte uma régua de ativação",
			"Que segmento a gente deveria estar trabalhando?", "Em qual público devemos focar?", "Como reduzir o churn?",
			"Jornada para afiliados mensais", "Quero uma campanha de reativação", "Who should we target?",
			"Design a win-back flow", "O que podemos fazer com os inativos?", "Sugira uma regua",
			"Me dá uma ideia de régua pros afiliados", "Qual o melhor segmento para uma ação de retenção?", "Qual segmento merece atenção?",
			"Come up with a journey for affiliates", "Plan a journey for affiliates", "Prepare uma régua para mensais", "Estruture a régua dos mensais",
			"How do we keep more customers?", "How can we stop people leaving?", "Quem devemos contatar primeiro?", "Como recuperar clientes inativos?",
			"Qual segmento devemos escolher?", "Por que os mensais saem, e como reter?", "Quantos saem? Proponha uma jornada.", "What do you recommend?",
			"Onde está a maior oportunidade de retenção?", "Which segment to target?", "Não sei por onde começar, proponha uma jornada",
		},
	} {
		for _, question := range questions {
			if got := fmt.Sprint(router.Of(question)); got != want {
				t.Errorf("%q: got %s, want %s", question, got, want)
			}
		}
	}
}
