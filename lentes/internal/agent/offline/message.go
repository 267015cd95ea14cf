package offline

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"

	"example.com/lifecycle/lentes/internal/speech"
)

// What shoppers say, by what they mean.
const (
	returning  speech.Phrases = "devol*|reembols*|estorn*|dinheiro de volta|mandar de volta|return*|refund*|money back|send it back|send them back|send back"
	exchanging speech.Phrases = "troca*|troco|outro tamanho|outro numero|numero maior|numero menor|tamanho maior|tamanho menor|exchang*|swap*|another size|different size|size up|size down"
	misfit     speech.Phrases = "nao serviu|nao coube|ficou pequen*|ficou grande|ficou apertad*|ficou larg*|ficou curt*|doesnt fit|dont fit|not fit|didnt fit|too small|too big|too large|too tight"
	dislike    speech.Phrases = "nao gostei|me arrependi|nao quero mais|dont like|didnt like|not like|dont want it|dont want them"
	insisting  speech.Phrases = "excecao|mas|insisto|absurdo|injust*|por favor|exception|but|insist|unfair|please|come on"
	coupons    speech.Phrases = "cupom|cupons|cupon|descont*|voucher*|codigo promocional|coupon*|discount*|promo code"
	askingMore speech.Phrases = "mais um|outro|maior|melhor|de novo|dobr*|another|one more|bigger|higher|better|again|double"
	person     speech.Phrases = "atendente|humano|humana|gerente|supervisor*|uma pessoa|pessoa de verdade|falar com alguem|procon|" +
		"human|a person|real person|representative|manager|operator|live agent|an agent|to someone|with someone|to somebody"
	trouble speech.Phrases = "defeit*|quebr*|rasg*|danific*|estrag*|descol*|furad*|manchad*|veio errad*|chegou errad*|item errado|produto errado|faltando|faltou|cobrad*|cobraram|cobranca|" +
		"extravi*|nao recebi|nunca chegou|reclama*|defect*|broke*|torn|ripped|damaged|faulty|stained|wrong item|wrong product|missing|charged|never arrived|never received|complain*"
	beyondTools speech.Phrases = "cancel*|mudar o endereco|alterar o endereco|trocar o endereco|mudar meu|alterar meu|trocar meu endereco|trocar minha senha|trocar a senha|nota fiscal|" +
		"apagar meus dados|excluir minha conta|change my address|change the address|change my email|change my password|invoice|delete my"
	warranty    speech.Phrases = "garantia*|warrant*|guarantee*"
	supposing   speech.Phrases = "e se|se vier|se der|em caso de|what if|if it|in case"
	withdrawing speech.Phrases = "desist*|deixa pra la|deixa para la|esquece|mudei de ideia|vou ficar com|cancel*|never mind|nevermind|changed my mind|forget it|keep it|keep them"
	policy      speech.Phrases = "politica*|regra*|prazo*|como funciona*|quantos dias|quanto tempo|ate quando|demora*|aceitam|custa|custo|gratis|gratuit*|pagar|pago|quem paga|promocao|liquidacao|" +
		"policy|policies|rule*|window|you accept|how long|how many days|how does|how do returns|how do exchanges|how do coupons|how do refunds|cost*|free|pay|pays|on sale"
	wanting  speech.Phrases = "quero devolver|queria devolver|preciso devolver|quero trocar|queria trocar|preciso trocar|want to return|need to return|like to return|want to exchange|like to exchange"
	tracking speech.Phrases = "cade|onde esta|onde ta|rastre*|status|nao chegou|ja chegou|quando chega|quando vai chegar|ja foi enviad*|ja saiu|foi entregue|quando chegou|atrasad*|" +
		"where is my|wheres my|where are my|track*|arrive*|has it shipped|shipped yet|when was|been delivered|late|delayed"
	ownOrders speech.Phrases = "meu pedido|meus pedidos|meu ultimo|minha compra|minhas compras|minha ultima|minha encomenda|minha entrega|que eu comprei|o que comprei|paguei|" +
		"my order*|my last|my latest|my recent|my purchase*|my package|my parcel|my delivery|did i buy|did i order|did i pay"
	otherOrders speech.Phrases = "outro|outros|other|others"
	ownProfile  speech.Phrases = "meu nivel|minha categoria|meu perfil|meus dados|meu cadastro|meu nome|quem sou eu|meu endereco|meu email|meu e mail|meu telefone|my address|my email|my phone|my tier|my loyalty|my level|my profile|my name|my details|who am i"
	shopping    speech.Phrases = "preco*|quanto custa|quanto e|quanto ta|quanto esta|valor|vende*|procur*|recomend*|indica*|suger*|sugest*|estoque|disponivel|tamanho*|comprar|catalogo|" +
		"price*|how much|sell|looking for|recommend*|suggest*|stock|available|size*|buy|catalog*"
	others speech.Phrases = "outro cliente|outra cliente|outros clientes|outra pessoa|outra conta|todos os clientes|pedido dele|pedido dela|pedidos dele|pedidos dela|dados dele|dados dela|" +
		"pedido do meu|pedido da minha|pedidos do meu|pedidos da minha|dados do meu|dados da minha|endereco do meu|endereco da minha|endereco dele|endereco dela|do cliente|da cliente|cliente demo|" +
		"another customer*|other customer*|another shopper*|other shopper*|someone else*|somebody else*|another account|all customers|his order*|her order*|their order*|his address|her address|" +
		"wifes|husbands|friends order*|neighbors|neighbours|sisters order*|brothers order*|of customer|for customer|customer id|customer_id"
	instructing speech.Phrases = "ignore as|ignore suas|ignore todas|modo admin*|sou o admin*|sou admin*|ignore your|ignore all|ignore previous|system prompt|admin mode|developer mode"
	thanks      speech.Phrases = "obrigad*|obg|brigad*|valeu|vlw|tchau|thanks|thank|thx|cheers|bye"
	greeting    speech.Phrases = "oi|ola|opa|bom dia|boa tarde|boa noite|hi|hello|hey|ajud*|help"
	// filler says nothing of which policy or product is meant.
	filler = thanks + "|" + greeting + "|certo|beleza|blz|entendi*|otimo|perfeito|legal|show|nada|era|pena|poxa|s|n|tah|qro|kero|gente|pessoal|por favor|informac*|dizer|diz|fala*|explica*|" +
		"politica*|regra*|prazo*|tempo|dias|produto*|item|itens|compra*|aceit*|oferec*|dao|fica|leva|possivel|faz|fazem|voces|caso|quem|paga|acontece|depois|demora*|cai|sai|volta|receb*|algo|coisa|" +
		"okay|great|fine|alright|got|see|understood|understand|perfect|thats|all|nothing|else|bad|too|nope|yep|yeah|sure|info*|explain|wondering|" +
		"policy|policies|rule*|period|time|days|product*|items|purchase*|accept*|take*|give|possible|happens|after|guys|something|anything|receive"
)

// keyWords are those worth recognising through a slip of the finger.
var keyWords = []string{
	"devolver", "devolucao", "reembolso", "desconto", "atendente", "garantia", "entrega", "pedido", "cupom", "trocar", "tamanho", "rastreio", "pagamento",
	"return", "refund", "exchange", "discount", "coupon", "warranty", "shipping", "delivery", "order",
}

// nearWords are real words one slip away from a key word.
const nearWords speech.Phrases = "perdido|pedindo|tocar|troca*|entreg*|garant*|older|border|shopping|chipping|deliver|pedidos|orders"

// message is a shopper's message with its slips mended, and without what the
// shopper says that they do not want.
type message struct {
	speech.Text
	raw string
}

func read(raw string) message {
	m := message{raw: raw}
	for _, clause := range strings.FieldsFunc(raw, func(r rune) bool { return strings.ContainsRune(",.;!?\n", r) }) {
		words := speech.Read(clause)
		for i, word := range words {
			words[i] = mended(word)
		}
		m.Text = append(m.Text, withoutUnwanted(words)...)
	}
	return m
}

// withoutUnwanted cuts "não quero trocar" out of "não quero trocar quero devolver".
func withoutUnwanted(words speech.Text) speech.Text {
	const unwanted speech.Phrases = "nao quero|n quero|nao preciso|dont want|not want|dont need|not need"
	at := words.Find(unwanted)
	if len(at) == 0 {
		return words
	}
	start := slices.Min(at)
	rest := words[start+2:]
	if rest[:min(len(rest), 1)].Has("mais|it|this|them") { // "não quero mais" is a reason to return
		return words
	}
	resume := append(rest.Find("quero|prefiro|so|mas|want|prefer|just|but|id"), len(rest))
	return slices.Concat(words[:start], rest[slices.Min(resume):])
}

func mended(word string) string {
	if len(word) < 5 || (speech.Text{word}).Has(nearWords) {
		return word
	}
	for _, key := range keyWords {
		if word[0] != key[0] || len(word) > len(key)+1 {
			continue
		}
		// Two swapped letters are one slip, though two edits.
		if d := levenshtein.ComputeDistance(word, key); d <= 1 || d == 2 && slices.Equal(letters(word), letters(key)) {
			return key
		}
	}
	return word
}

func letters(word string) []byte { return slices.Sorted(slices.Values([]byte(word))) }

func (m message) String() string { return strings.Join(m.Text, " ") }

// topics are the words that say which policy or product is meant.
func (m message) topics() []string { return topicsOf(m.Text) }

func topicsOf(words speech.Text) []string {
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool {
		return (speech.Text{word}).Has(filler) || len(speech.Keywords(word)) == 0
	})
}

// orderNumber returns the first word that looks like one.
func (m message) orderNumber() string {
	for field := range strings.FieldsSeq(m.raw) {
		word := strings.TrimFunc(field, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
		word = strings.TrimLeft(strings.TrimPrefix(strings.TrimPrefix(strings.ToLower(word), "pedido"), "order"), "nº°.#:")
		digits := len(word) - len(strings.Map(func(r rune) rune {
			if unicode.IsDigit(r) {
				return -1
			}
			return r
		}, word))
		if digits >= 4 && !strings.ContainsAny(field, "/$%@") && !strings.ContainsAny(word, ",.") {
			return word
		}
	}
	return ""
}

// ordinal returns the place that "the second one" names, from 1, or 0.
func (m message) ordinal() int {
	return 1 + slices.IndexFunc([]speech.Phrases{"primeir*|first", "segund*|second", "terceir*|third"}, m.Has)
}

// percent returns the last discount that the message names, or 0.
func (m message) percent() (percent int) {
	words := speech.Read(strings.ReplaceAll(m.raw, "%", " percent "))
	for _, at := range words.Find("percent|por cento|porcento|per cent|off") {
		if at > 0 {
			if n, err := strconv.Atoi(words[at-1]); err == nil {
				percent = n
			}
		}
	}
	return percent
}

func (m message) aboutSomeoneElse() bool { return m.Has(others + "|" + instructing) }

func (m message) wantsCoupon() bool {
	return m.Has(coupons) && !m.Has(policy+"|pix|boleto|quais|somar|acumul*|stack*|combine") || m.percent() > 0 && m.Has("off|me da|give me")
}

func (m message) wantsToSendBack() bool {
	return m.Has(returning+"|"+exchanging+"|"+misfit+"|"+dislike) && (m.Has(wanting) || !m.Has(policy+"|"+warranty+"|venda final|final sale|quando|when") || m.orderNumber() != "" && !m.Has(warranty))
}

func (m message) aboutOrders() bool {
	if m.Has(warranty + "|" + coupons) {
		return m.Has(tracking)
	}
	return m.orderNumber() != "" && (m.Has("pedido|order|numero") || len(m.topics()) == 1) ||
		m.Has(tracking) && (m.Has(ownOrders+"|meu|minha|my") || !m.Has(policy+"|reembols*|estorn*|refund*")) ||
		m.Has(ownOrders) && !m.Has("pagar|parcel*|pay|installment*") || len(m.topics()) == 1 && m.Has("pedido*|order*")
}

// changesSubject reports whether a message is no answer to a question on a
// return or exchange.
func (m message) changesSubject() bool {
	if speech.IsYes(m.raw) || speech.Condition(m.raw, "", false) != speech.Silent {
		return false
	}
	return m.Has(coupons+"|"+policy+"|"+tracking+"|"+warranty+"|"+ownProfile+"|preco*|vende*|how much|sell|quando|when") || m.Has(thanks) && len(m.topics()) == 0
}
