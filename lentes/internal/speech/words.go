// Package speech reads shoppers' messages as people type them: in Portuguese or
// English, in any case, with or without accents and punctuation.
package speech

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/textfile"
)

// Phrases is a list of folded phrases, written "one|two words|prefix*".
type Phrases string

// Phrase makes a phrase of any text, such as a product's name.
func Phrase(text string) Phrases { return Phrases(strings.Join(Read(text), " ")) }

// Text is a message as folded words.
type Text []string

// Read folds a message, and shortens drawn-out letters: "siiim" is "sim".
func Read(message string) Text {
	words := textfile.Words(strings.ReplaceAll(strings.ReplaceAll(message, "'", ""), "’", ""))
	for i, w := range words {
		words[i] = undrawn(w)
	}
	return words
}

func undrawn(word string) string {
	for i := 2; i < len(word); i++ {
		if c := word[i]; c >= 'a' && c <= 'z' && c == word[i-1] && c == word[i-2] {
			return word[:i-1] + undrawn(strings.TrimLeft(word[i:], string(c)))
		}
	}
	return word
}

// Has reports whether the text holds one of the phrases.
func (t Text) Has(p Phrases) bool { return len(t.Find(p)) > 0 }

// Find returns the word positions at which the phrases start.
func (t Text) Find(p Phrases) []int {
	var at []int
	for phrase := range strings.SplitSeq(string(p), "|") {
		for i := range t {
			if t[i:].startsWith(phrase) {
				at = append(at, i)
			}
		}
	}
	return at
}

func (t Text) startsWith(phrase string) bool {
	for _, word := range t {
		if phrase == "" || word[0] != phrase[0] {
			return false
		}
		want, rest, more := strings.Cut(phrase, " ")
		if prefix, open := strings.CutSuffix(want, "*"); word != want && (!open || !strings.HasPrefix(word, prefix)) {
			return false
		}
		if !more {
			return true
		}
		phrase = rest
	}
	return false
}

// Only reports whether every word of the text is one of the phrases.
func (t Text) Only(p Phrases) bool {
	return !slices.ContainsFunc(t, func(word string) bool { return !Text{word}.Has(p) })
}

const (
	portuguese Phrases = "o|os|de|da|das|dos|em|na|nos|nas|um|uma|eu|meu|minha|meus|minhas|que|qual|quais|quanto|quantos|quando|como|onde|cade|" +
		"por|para|pra|pro|com|sem|nao|sim|oi|ola|bom|boa|dia|tarde|noite|e|ou|mas|ja|se|ao|esta|ta|estou|to|tem|tenho|ter|sao|foi|ser|vai|" +
		"voce|voces|vc|vcs|quero|queria|gostaria|preciso|posso|pode|consigo|saber|favor|obrigado|obrigada|valeu|isso|esse|essa|este|ele|ela|" +
		"ainda|mais|muito|sobre|ate|tudo|bem|algum|alguma|existe|funciona|aqui|ai|q|pq|pfv|tambem|entao|seu|sua|loja|duvida|comprei|faco|fazer"
	english Phrases = "the|of|in|on|at|an|i|im|id|ive|my|you|your|we|it|its|is|are|was|be|am|what|whats|which|how|when|where|wheres|who|why|" +
		"for|to|from|with|and|or|but|not|yes|hi|hello|hey|can|could|would|will|does|did|have|has|want|need|like|please|thanks|thank|this|that|" +
		"there|any|about|much|many|long|know|tell|get|if|still|also|just|good|morning|work|works|shop|store|question|bought|offer|come|u"
	either Phrases = "a|as|do|no|me|so|ok"

	portugueseTopics Phrases = "pedido*|devol*|troca*|cupom|desconto*|frete|entrega*|garantia|atendente|tamanho|nunca|usei|confirmo"
	englishTopics    Phrases = "order*|return*|exchange*|coupon*|discount*|shipping|delivery|warranty|refund*|human|person|let|talk|speak|size|never|unused|yep|yeah"
)

// Language tells Portuguese from English, when the message shows which it is.
func Language(message string) (i18n.Lang, bool) {
	t := Read(message)
	pt, en := len(t.Find(portuguese+"|"+portugueseTopics)), len(t.Find(english+"|"+englishTopics))
	if en > pt {
		return i18n.EN, true
	}
	return i18n.PT, pt > en
}

var stopWords = sync.OnceValue(func() map[string]bool {
	set := map[string]bool{}
	for word := range strings.SplitSeq(string(portuguese+"|"+english+"|"+either), "|") {
		set[word] = true
	}
	return set
})

// Keywords returns the distinct stems of the words that carry a text's meaning.
func Keywords(text string) []string {
	var stems []string
	for _, word := range Read(text) {
		if !stopWords()[word] {
			stems = append(stems, stem(word))
		}
	}
	slices.Sort(stems)
	return slices.Compact(stems)
}

// Shared counts the keywords that occur in a text.
func Shared(keywords []string, text string) int {
	stems := textfile.Words(text)
	for i, word := range stems {
		stems[i] = stem(word)
	}
	n := 0
	for _, k := range keywords {
		if slices.Contains(stems, k) {
			n++
		}
	}
	return n
}

// stem is crude on purpose: it only has to bring "devolver" and "devolução",
// or "ships" and "shipping", together.
func stem(word string) string {
	const length = 5
	if len(word) <= 3 || strings.ContainsFunc(word, unicode.IsDigit) {
		return word
	}
	word = strings.TrimSuffix(word, "s")
	for _, e := range [][2]string{{"pping", "p"}, {"pped", "p"}, {"amento", "a"}, {"ar", "a"}} {
		if root, ok := strings.CutSuffix(word, e[0]); ok && len(root) >= 3 {
			word = root + e[1]
			break
		}
	}
	runes := []rune(word)
	return string(runes[:min(len(runes), length)])
}

// Sentences cuts text after each sentence. The pieces join back to the text.
func Sentences(text string) []string {
	var sentences []string
	start := 0
	for i := 1; i < len(text); i++ {
		if text[i-1] == '\n' || (strings.ContainsRune(".!?", rune(text[i-1])) && (text[i] == ' ' || text[i] == '\n')) {
			sentences, start = append(sentences, text[start:i]), i
		}
	}
	return append(sentences, text[start:])
}

// IsQuestion reports whether a sentence has a question mark outside a link.
func IsQuestion(sentence string) bool {
	return slices.ContainsFunc(strings.Fields(sentence), func(word string) bool {
		return strings.HasSuffix(word, "?") || strings.Contains(word, "?") && !strings.Contains(word, "://")
	})
}
