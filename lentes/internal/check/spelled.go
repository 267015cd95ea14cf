package check

import (
	"strconv"
	"strings"
	"sync"
	"unicode"
)

var numberWords = sync.OnceValue(func() map[string]int {
	words := map[string]int{"cem": 100}
	add := func(first, step int, names string) {
		for i, spellings := range strings.Fields(names) {
			for word := range strings.SplitSeq(spellings, "/") {
				words[word] = first + i*step
			}
		}
	}
	add(0, 1, `zero um/uma/one dois/duas/two três/tres/three quatro/four cinco/five seis/six sete/seven oito/eight
		nove/nine dez/ten onze/eleven doze/twelve treze/thirteen catorze/quatorze/fourteen quinze/fifteen
		dezesseis/sixteen dezessete/seventeen dezoito/eighteen dezenove/nineteen`)
	add(20, 10, "vinte/twenty trinta/thirty quarenta/forty cinquenta/fifty sessenta/sixty setenta/seventy oitenta/eighty noventa/ninety")
	add(100, 100, `cento duzentos/duzentas trezentos/trezentas quatrocentos/quatrocentas quinhentos/quinhentas
		seiscentos/seiscentas setecentos/setecentas oitocentos/oitocentas novecentos/novecentas`)
	return words
})

// spelling is a number in words, as far as it has been read.
type spelling struct {
	start, end   int
	total, group int
	room         int // the next word joins this number only if it is smaller
}

// scanSpelled finds the whole numbers that a line spells out, in Portuguese or English.
func scanSpelled(line string) []number {
	var found []number
	var current *spelling
	finish := func() {
		if current != nil {
			value := decimal(strconv.Itoa(current.total + current.group))
			scale, length := readScale(line[current.end:])
			if scale > 0 { // already multiplied in
				scale, length = 0, 0
			}
			found = append(found, number{text: line[current.start : current.end+length], at: current.start, value: value, scale: scale})
		}
		current = nil
	}
	words, previous, end := numberWords(), "", 0
	for original := range strings.FieldsFuncSeq(line, notLetter) {
		start := end + strings.IndexFunc(line[end:], unicode.IsLetter)
		if current != nil && strings.Trim(line[end:start], " -") != "" {
			finish()
		}
		end = start + len(original)
		word := strings.ToLower(original)
		value, isNumber := words[word]
		switch {
		case isNumber && (word != "cento" || previous != "por"):
			if current == nil || value >= current.room {
				finish()
				current = &spelling{start: start}
			}
			current.add(value, end)
		case current == nil && standsAlone(line[:start], word, line[end:]):
			current = &spelling{start: start, group: 1}
			current.multiply(word, end)
		case current != nil && word != "e" && word != "and" && !current.multiply(word, end):
			finish()
		}
		previous = word
	}
	finish()
	return found
}

// standsAlone finds "mil clientes" and "a hundred customers", and not "3 mil" or "mil desculpas".
func standsAlone(before, word, after string) bool {
	if word != "mil" && !wordSet(" hundred thousand million billion ").has(word) {
		return false
	}
	before = strings.ToLower(strings.TrimRight(before, groupingSpaces))
	counted := firstWord(strings.TrimLeft(after, " "))
	if counted == "" || wordSet(" desculpas perdões obrigado obrigados vezes for thanks apologies times ").has(counted) {
		return false
	}
	if word == "mil" {
		return before == "" || !isDigit(before[len(before)-1]) && !wordSet(" por em ").has(lastWord(before))
	}
	return lastWord(before) == "a"
}

func (s *spelling) add(value, end int) {
	s.group, s.end, s.room = s.group+value, end, 0
	if value >= 100 {
		s.room = 100
	} else if value >= 20 {
		s.room = 10
	}
}

func (s *spelling) multiply(word string, end int) bool {
	switch scale := scaleOf(word); {
	case word == "hundred" && s.group < 100:
		s.group, s.room = s.group*100, 100
	case scale > 0:
		for range scale {
			s.group *= 10
		}
		s.total, s.group, s.room = s.total+s.group, 0, 1000
	default:
		return false
	}
	s.end = end
	return true
}
