// Package header reads what a column's or a table's name says, in Portuguese and English.
package header

import (
	"slices"
	"strings"
	"unicode"

	"example.com/lifecycle/pkg/textfile"
)

// Words splits a name into lower-case words without accents: "dataÚltimaCompra2" is
// data, ultima, compra, 2.
func Words(name string) []string {
	var spaced strings.Builder
	runes := []rune(name)
	for i, r := range runes {
		if i > 0 && startsWord(runes[i-1], r, runes[min(i+1, len(runes)-1)]) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(r)
	}
	return textfile.Words(spaced.String())
}

func startsWord(before, r, after rune) bool {
	return unicode.IsDigit(before) != unicode.IsDigit(r) ||
		unicode.IsUpper(r) && (unicode.IsLower(before) || unicode.IsUpper(before) && unicode.IsLower(after))
}

// Key is a name without its case, accents and punctuation, so that "Customer ID" finds customer_id.
func Key(name string) string {
	return strings.Join(textfile.Words(name), "")
}

// Slug turns a name into one that SQL needs no quotes for.
func Slug(name string) string {
	return strings.Join(textfile.Words(name), "_")
}

// Vocabulary is a list of words, set apart by spaces. One that ends in * is a prefix, and
// _ joins words that must follow one another.
type Vocabulary string

// In reports whether name holds one of the words.
func (v Vocabulary) In(name string) bool {
	return v.Rank(name) >= 0
}

// Rank returns the place in the list of the first word that name holds, or -1.
func (v Vocabulary) Rank(name string) int {
	text := "_" + strings.Join(Words(name), "_") + "_"
	return slices.IndexFunc(strings.Fields(string(v)), func(word string) bool {
		if prefix, ok := strings.CutSuffix(word, "*"); ok {
			return strings.Contains(text, "_"+prefix)
		}
		return strings.Contains(text, "_"+word+"_")
	})
}

// Covers reports whether every word of name is in the list.
func (v Vocabulary) Covers(name string) bool {
	words := Words(name)
	return len(words) > 0 && !slices.ContainsFunc(words, func(word string) bool { return !v.In(word) })
}

// Words that more than one package looks for.
const (
	ID       Vocabulary = "id uuid guid uid key chave cod codigo code matricula customerid userid clientid idcliente codcliente codcli"
	Customer Vocabulary = "customer* client* cli cust user* usuario* aluno* student* member* membro* subscriber* assinante* " +
		"account conta contact contato comprador* buyer* shopper* consumidor* pessoa person profile paciente* patient* " +
		"socio* lead player jogador* donor doador* visitor distinct uid idcliente codcli*"
	Time Vocabulary = "date data dt datetime timestamp ts time at em on dia day when quando desde since hora " +
		"signup cadastro created criado criacao joined"
	Filler Vocabulary = "de do da dos das of the o a no"
)
