package planner

import (
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"example.com/lifecycle/pkg/journey"
	"example.com/lifecycle/segment-brief/internal/header"
)

// endings are tried in order; each maps a plural to its singular.
var endings = [][2]string{{"ais", "al"}, {"eis", "el"}, {"oes", "ao"}, {"ns", "m"}, {"ies", "y"}, {"ss", "ss"}, {"s", ""}}

// translations let a question in one language name a column or value in the other.
var translations = map[string]string{
	"plan": "plano", "channel": "canal", "contract": "contrato", "region": "regiao", "city": "cidade", "country": "pais",
	"gender": "genero", "sexo": "genero", "age": "idade", "device": "dispositivo", "payment": "pagamento", "product": "produto",
	"category": "categoria", "event": "evento", "order": "pedido", "customer": "cliente", "student": "aluno", "user": "usuario",
	"class": "aula", "classe": "aula", "lesson": "aula", "method": "metodo", "amount": "valor", "monthly": "mensal", "annual": "anual", "yearly": "anual", "organic": "organico", "affiliate": "afiliado",
}

// stem makes a folded word equal to its plural, its other gender and its translation.
func stem(word string) string {
	for _, e := range endings {
		if root, ok := strings.CutSuffix(word, e[0]); ok && len(word) > 3 && word != "mais" {
			if _, english := translations[word[:len(word)-1]]; english {
				root, e[1] = word[:len(word)-1], ""
			}
			word = root + e[1]
			break
		}
	}
	if portuguese, ok := translations[word]; ok {
		word = portuguese
	}
	if len(word) > 4 && strings.ContainsRune("aeo", rune(word[len(word)-1])) {
		return word[:len(word)-1]
	}
	return word
}

// nameStems splits an identifier, where a capital also starts a word: PaymentMethod.
func nameStems(name string) []string { return stems(strings.Join(header.Words(name), " ")) }

// Phrases are separated by commas.
const (
	negations     = "sem exceto excluindo fora nao without except excluding not non"
	audienceWords = "para pros for clientes alunos assinantes usuarios segmento subscribers members segment"
	boundWords    = "acima abaixo menos over under above below than"
	activeWords   = "ativos,active"
	goneWords     = "inativos,cancelados,cancelaram,evadidos,evadiram,sairam,perdidos,inactive,churned,cancelled,canceled,lapsed,lost"
	whichWords    = "que segmento,qual segmento,qual o segmento,quais segmentos,que publico,qual publico,quem,entre os,entre as,dentro," +
		"which,what segment,who,among,within"
	whoWords      = "para quem,those who,people who,customers who,students who,users who,who had,who have"
	degreeWords   = "alto baixo pouco high low few"
	lapseWords    = "nao voltam,nao compram,nao recompram,nao renovam,not come back,not return,not buy,not renew"
	rfmWords      = "rfm,recencia,recency,quintis,quintil,quintiles"
	overviewWords = "dados,base,tabelas,colunas,campos,data,tables,columns,fields,schema"
	sumWords      = "total,soma,sum"
	revenueWords  = "receita,faturamento,vendas,revenue,sales"
)

var periods = []struct{ unit, phrases string }{
	{"month", "por mes,mes a mes,by month,per month"}, {"week", "por semana,by week,per week"}, {"year", "por ano,by year,per year"},
}

// comparisons list a phrase before any that ends it.
var comparisons = []struct {
	phrase string
	op     journey.Op
}{
	{"<=", journey.Lte}, {"ate", journey.Lte}, {"no maximo", journey.Lte}, {"at most", journey.Lte}, {"up to", journey.Lte},
	{">=", journey.Gte}, {"pelo menos", journey.Gte}, {"a partir de", journey.Gte}, {"at least", journey.Gte},
	{"<", journey.Lt}, {"menos de", journey.Lt}, {"menor que", journey.Lt}, {"abaixo de", journey.Lt},
	{"less than", journey.Lt}, {"fewer than", journey.Lt}, {"under", journey.Lt}, {"below", journey.Lt},
	{">", journey.Gt}, {"mais de", journey.Gt}, {"maior que", journey.Gt}, {"acima de", journey.Gt},
	{"more than", journey.Gt}, {"over", journey.Gt}, {"above", journey.Gt},
	{"!=", journey.NotEquals}, {"igual a", journey.Equals}, {"", journey.Equals},
}

// numeral reads a number in digits or, up to five, in words. One that could be read
// two ways, as 1.500 can, is left unread.
func numeral(word string) (string, bool) {
	for n, names := range []string{"zero nenhum nenhuma", "one", "dois duas two", "tres three", "quatro four", "cinco five"} {
		if slices.Contains(strings.Fields(names), word) {
			return strconv.Itoa(n), true
		}
	}
	word = strings.Replace(word, ",", ".", 1)
	_, decimals, _ := strings.Cut(word, ".")
	_, err := strconv.ParseFloat(word, 64)
	return word, err == nil && len(decimals) != 3 && unicode.IsDigit(rune(word[0]))
}

// filler is grammar, and the words that ask for something without saying of whom.
var filler = sync.OnceValue(func() map[string]bool {
	set := map[string]bool{}
	for _, word := range stems(`
		a o as os um uma uns de do da dos das no na nos nas em e ou ao aos para pra por pelo pela com que qual quais quem como onde porque pq
		quanto quantos quantas ha tem temos tenho existe existem sao esta estao estar foi foram ser se eu me gente nosso meu seu esse este essa
		isso eles cada entre dentro mais muito tanto melhor pior maior tao todo todos sim sobre favor agora hoje atual geral disponiveis
		deve devo devemos deveria deveriamos pode podemos posso quero queria preciso precisamos fazer faca mostre mostrar liste listar diga ver
		proponha propor proposta sugira sugerir sugestao recomende recomendacao crie criar monte montar desenhe elabore gere escreva
		prepare desenvolva estruture defina ideia pros pro merece atencao escolher comecar segurar recuperar oportunidade grande bastante crm email whatsapp sms
		come up put together keep stop pick choose likely loses cancellation enough
		jornada regua fluxo campanha estrategia acao trabalhar trabalhando priorizar focar atacar reter reduzir diminuir evitar melhorar aumentar
		compare comparar comparacao diferenca versus vs diagnostique diagnostico analise explique investigue causa motivo razao
		churn evasao evadem cancela cancelam cancelar cancelamento sai saem sair saindo abandonam perde perdem leva retem prestes chance retencao ativacao reativacao reativar recompra comprar voltar risco taxa
		tamanho coorte amostra segmento publico grupo perfil pessoa cliente aluno usuario assinante comprador base dados numero quantidade
		media medio distribuicao tipo aquisicao linhas registros
		the an of in on at to for from by per with and or is are was were be been does do did we i our my us me it its they them their there that this these
		what which who whom why how where many much have has each all most more best better worst highest yes about please now today current available
		should can could would want need give show list tell see make propose proposal suggest recommend create build design draft write
		journey flow campaign strategy work working target focus prioritize retain reduce improve increase prevent
		comparison difference diagnose analyze analyse explain cause reason drives leave leaving cancel retention activation repurchase buy again back win risk rate
		size big large cohort segment audience group people subscriber buyer data number count exist average mean distribution type kind acquisition rows`) {
		set[word] = true
	}
	return set
})

func isFiller(word string) bool { return filler()[word] }
