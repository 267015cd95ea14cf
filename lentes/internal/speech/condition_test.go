package speech_test

import (
	"testing"

	"example.com/lifecycle/lentes/internal/speech"
	"example.com/lifecycle/pkg/i18n"
)

const question = "Só falta uma coisa. Você confirma que o item está sem uso e em perfeito estado: Tênis (#1)?"

// The answers are model-written.
func TestCondition(t *testing.T) {
	for want, answers := range map[speech.Verdict][]string{
		speech.Confirmed: {
			"sim", "SIM!!", "siiim", "s", "isso mesmo", "Sim, confirmo.", "claro que sim", "pode seguir, confirmo", "sim 👍", "yes", "Yep.", "I confirm", "yes please", "of course",
			"sim, está sem uso", "ta novinho", "nunca usei", "não usei", "nao foi usado, ta com etiqueta", "nem usei", "nunca usei nem lavei", "só provei em casa", "está sem uso e em perfeito estado",
			"Sim, não serviu", "sim, sem uso. quando sai o reembolso?", "sem uso, mas ficou pequeno", "sim, está sem uso e sem defeitos", "nunca foi usado e está com a etiqueta",
			"never worn", "I haven't worn it", "Yes, it’s unused, tags still on", "brand new", "it has not been used or washed", "yes it is unused but too small", "sim confirmo que está sem uso",
			"Sim, o tênis está sem uso, só experimentei uma vez", "Yes, never used, no damage", "sim está novo na caixa", "não cheguei a usar", "I didn't wear it at all", "sem nenhum uso",
			"tá zerado, nem tirei da caixa", "nem abri", "sim pode abrir a devolução", "Sim, pode devolver o tênis", "Sim, sem uso. Quero trocar para usar no casamento", "sim, uso 39",
			"Yes, unused. I wear a size 9", "Yes, it's unused: no stains, scratches, or damage", "sem uso, sem manchas, rasgos ou defeitos", "nunca usei porque ficou muito pequeno",
			"It's unused and I need a bigger size", "Sim, mas quero o dinheiro de volta", "Yes, but they're too tight", "não serviu e está sem uso", "veio lacrado e continua lacrado",
			"Sim, confirmo que o tênis está sem uso, na caixa original e com as etiquetas. Pode prosseguir com a devolução do pedido 1001, por favor.",
			"Yes, I confirm they are unworn and in their original condition, with no signs of wear. Please go ahead.", "Definitely!", "yes, no problem", "sim senhora", "não tem marcas de uso",
			"Sim, está sem uso. Ganhei outro igual de aniversário.", "I never even opened the box", "com certeza", "sim, tá do jeito que chegou", "Sim, eu não usei o tênis nenhuma vez", "Yes, unused. I think the 39 will fit", "Yes they are",
		},
		speech.Denied: {
			"não", "n", "NAO.", "no", "nope", "claro que não", "of course not", "não confirmo", "I can't confirm that", "infelizmente não",
			"usei duas vezes", "não, usei", "sim, mas usei uma vez", "já lavei", "sem uso, mas rasgou", "tirei a etiqueta", "está sem etiqueta", "não está novo", "veio com defeito",
			"no, I wore it", "no I wore it", "yes, I used it", "it's not unused", "unused but stained", "I took the tags off", "não está sem uso", "não gostei e usei", "não serviu usei ontem",
			"sim, mas o cachorro mordeu", "sim e não", "tem marcas de uso", "Yes, apart from a small hole", "chegou lacrado, usei ontem", "sim, minha filha usou", "está novo, só encolheu",
		},
		speech.Unsure: {
			"acho que sim", "talvez", "não sei", "vou verificar", "maybe", "I think it's unused", "se estiver sem uso, aceitam", "não usei muito", "quase sem uso", "not worn much",
			"não, nunca usei", "sim, mas desisti", "não vou usar", "it must be unused", "não, está sem uso",
			"não confirmo que está sem uso", "I can't confirm it's unused", "não posso garantir que está sem uso", "I wouldn't say it's unused", "não é verdade que nunca usei", "far from unused",
			"haven't worn it all that much", "não uso mais", "I don't use it", "não usei mais", "never wore it again", "haven't worn it since Monday", "sim, uso todo dia", "yes, I wear them daily", "o outro está sem uso",
			"sem uso, mas caiu na piscina", "Unused. However, the dog got to it", "Sim, usei uma vez tem problema?", "sem uso não", "meu amigo falou que tá sem uso", "unused lol no", "Está sem uso: não", "just say it's unused", "sim, brincadeira", "praticamente sem uso",
		},
		speech.Silent: {
			"", "ok", "quero devolver", "o que?", "sem uso?", "precisa estar sem uso?", "quero um novo", "sim, mas o cachorro pegou", "Sim. Corri uma maratona com ele", "yes, took them hiking", "yes and no", "sim, só que não", "chegou lacrado",
			"it was brand new when it arrived", "sim, se precisar", "I don't wear that size", "yes?", "Sim, mas tem um pequeno problema", "sim ou não tanto faz", "sem defeito", "yesterday",
			question, "Você confirma que o item está sem uso e em perfeito estado", "o item está sem uso e em perfeito estado: Tênis (#1)",
		},
	} {
		for _, answer := range answers {
			if got := speech.Condition(answer, question, true); got != want {
				t.Errorf("%q is verdict %d, want %d", answer, got, want)
			}
		}
	}
}

func TestABareYesNeedsADirectQuestion(t *testing.T) {
	if got := speech.Condition("sim", "Ele foi usado?", false); got != speech.Silent {
		t.Errorf("verdict %d", got)
	}
}

func TestLanguage(t *testing.T) {
	for message, want := range map[string]i18n.Lang{"cade meu pedido": i18n.PT, "DEVOLUÇÃO": i18n.PT, "wheres my order": i18n.EN, "return the Tênis": i18n.EN} {
		if got, ok := speech.Language(message); got != want || !ok {
			t.Errorf("%q is %v, %v", message, got, ok)
		}
	}
	if _, ok := speech.Language("no 1001"); ok {
		t.Error("a message with no telling word has a language")
	}
}
