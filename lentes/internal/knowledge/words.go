package knowledge

import (
	"cmp"
	"iter"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"github.com/blevesearch/snowballstem/portuguese"
	"golang.org/x/text/unicode/norm"
)

// The stored index is made of the terms that this file produces. Changing them
// means indexing every store's passages again.

type language int

const (
	inEnglish language = iota
	inPortuguese
	languages
)

// maxWordBytes cuts off hashes and encoded images.
const maxWordBytes = 64

// words yields each run of letters and digits, in lower case and without
// accents. The slice is valid until the next one.
func words(text string) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		word := make([]byte, 0, 2*maxWordBytes)
		for _, r := range text {
			switch {
			case 'a' <= r && r <= 'z' || '0' <= r && r <= '9':
				word = append(word, byte(r))
			case 'A' <= r && r <= 'Z':
				word = append(word, byte(r)+'a'-'A')
			case r >= utf8.RuneSelf && unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mn, unicode.Cf):
				word = appendFolded(word, r)
			case len(word) > 0:
				if !yield(word[:min(len(word), maxWordBytes)]) {
					return
				}
				word = word[:0]
			}
		}
		if len(word) > 0 {
			yield(word[:min(len(word), maxWordBytes)])
		}
	}
}

func appendFolded(word []byte, r rune) []byte {
	for _, part := range norm.NFKD.String(string(r)) {
		if unicode.IsLetter(part) || unicode.IsDigit(part) {
			word = utf8.AppendRune(word, unicode.ToLower(part))
		}
	}
	return word
}

// stopWords carry no topic. They are left out, and they tell a text's language.
var stopWords = sync.OnceValue(func() (sets [languages]map[string]bool) {
	for lang, list := range [languages]string{
		inEnglish: `a am an and are as at be been but by can could did do does for from had has have how i if in
			into is it its me my no not of on or our please s should so such t than that the their then there
			these they this to was we were what when where which who why will with would you your`,
		inPortuguese: `a ao aos as com como da das de do dos e ela elas ele eles em essa esse esta estao este eu foi
			ha isso isto ja la lhe mas me meu meus minha minhas na nao nas no nos nossa nosso num numa o onde os ou
			para pela pelas pelo pelos pode podem por porque posso pra quais qual quando quanto quantos que quem sao
			se ser seu seus sua suas tem tenho um uma umas uns vc vcs voce voces`,
	} {
		sets[lang] = map[string]bool{}
		for word := range strings.FieldsSeq(list) {
			sets[lang][word] = true
		}
	}
	return sets
})

// accentedEndings gives back the accents that the Portuguese stemmer looks for,
// so that "devolução", "devolucao" and "devoluções" are one term.
var accentedEndings = [][2]string{
	{"oes", "ão"}, {"aes", "ão"}, {"ao", "ão"},
	{"aveis", "ável"}, {"avel", "ável"}, {"iveis", "ível"}, {"ivel", "ível"},
	{"encias", "ência"}, {"encia", "ência"}, {"ancias", "ância"}, {"ancia", "ância"},
	{"ais", "al"}, {"eis", "el"}, {"ois", "ol"}, {"uis", "ul"}, {"ns", "m"},
}

// sameTopic joins the stems of a shop's commonest words that Snowball keeps
// apart, such as those of "devolver" and "devolução", or "pagar" and "pagamento".
var sameTopic = map[string]string{
	"devolv": "devolu", "pagament": "pag", "pagu": "pag", "troqu": "troc", "entregu": "entreg", "cobranc": "cobr",
	"rastrei": "rastr", "rastreament": "rastr", "venciment": "venc", "gratuit": "grat", "atendent": "atend",
	"disponibil": "dispon", "exclusã": "exclu", "lavag": "lav", "utel": "util", "promocional": "promoçã",
}

// term returns a word's stem, marked with its language.
func term(word string, lang language) string {
	if lang == inEnglish {
		stemmer := snowballstem.NewEnv(word)
		english.Stem(stemmer)
		return "e" + stemmer.Current()
	}
	for _, ending := range accentedEndings {
		if root, ok := strings.CutSuffix(word, ending[0]); ok && len(root) > 1 {
			word = root + ending[1]
			break
		}
	}
	if root, ok := strings.CutSuffix(word, "cão"); ok {
		word = root + "ção"
	}
	stemmer := snowballstem.NewEnv(word)
	portuguese.Stem(stemmer)
	return "p" + cmp.Or(sameTopic[stemmer.Current()], stemmer.Current())
}

// lexicon remembers each word's analysis, since a corpus repeats its words.
type lexicon struct {
	byText map[string]*word
	terms  []string
	termID map[string]int32
}

type word struct {
	text string
	stop [languages]bool
	term [languages]int32 // an index into terms, or 0 until it is needed
}

func newLexicon() *lexicon {
	return &lexicon{byText: map[string]*word{}, terms: []string{""}, termID: map[string]int32{}}
}

// read appends the words of text.
func (l *lexicon) read(into []*word, text string) []*word {
	for letters := range words(text) {
		w := l.byText[string(letters)]
		if w == nil {
			w = &word{text: string(letters)}
			for lang, set := range stopWords() {
				w.stop[lang] = set[w.text]
			}
			l.byText[w.text] = w
		}
		into = append(into, w)
	}
	return into
}

func (l *lexicon) termOf(w *word, lang language) int32 {
	if w.term[lang] == 0 {
		text := term(w.text, lang)
		if l.termID[text] == 0 {
			l.termID[text] = int32(len(l.terms))
			l.terms = append(l.terms, text)
		}
		w.term[lang] = l.termID[text]
	}
	return w.term[lang]
}

// languageOf goes by stop words. With none to go by, as in a product's name,
// Portuguese letters decide.
func languageOf(words []*word, text string) language {
	lead := 0
	for _, w := range words {
		if w.stop[inPortuguese] {
			lead++
		}
		if w.stop[inEnglish] {
			lead--
		}
	}
	if lead > 0 || lead == 0 && strings.ContainsAny(text, "áàâãçéêíóôõúÁÃÇÉÍÓÕÚ") {
		return inPortuguese
	}
	return inEnglish
}
