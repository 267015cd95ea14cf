package check

import (
	"slices"
	"strconv"
	"strings"

	"example.com/lifecycle/pkg/textfile"
)

// figures are the numbers that some sources hold.
type figures struct {
	values map[decimal]form
	units  []int // scales given apart from any number, as in a heading "R$ mil"
}

// form is a set of the ways in which the sources give a value.
type form uint8

const (
	plain      form = 1 << iota
	percentage      // 5, from "5%"
	fraction        // 0.05, from "5%"
	month           // 3, from "março"
)

func (f *figures) addDigits(source string) {
	headerCommas := 0
	for line := range strings.SplitSeq(source, "\n") {
		commas := strings.Count(line, ",")
		numbers := scanNumbers(line, commas > 0 && commas == headerCommas)
		if len(numbers) == 0 && commas > 0 && !strings.Contains(line, ", ") {
			headerCommas = commas
		}
		for _, n := range numbers {
			f.add(n)
		}
	}
	delete(f.values, "")
}

func (f *figures) add(n number) {
	written, scaled := plain, plain
	if n.scale < 0 {
		written, scaled = percentage, fraction
	}
	for _, value := range append(n.parts, n.value) {
		f.values[value] |= written
	}
	if n.scale > 0 || n.isFraction() {
		f.values[n.value.shifted(n.scale)] |= scaled
	}
}

var monthNames = []wordSet{
	" janeiro jan january ", " fevereiro fev february feb ", " marco mar march ", " abril abr april apr ",
	" maio mai may ", " junho jun june ", " julho jul july ", " agosto ago august aug ",
	" setembro set september sep ", " outubro out october oct ", " novembro nov november ", " dezembro dez december dec ",
}

func (f *figures) addWords(source string) {
	for _, n := range scanSpelled(source) {
		f.add(n)
	}
	words := textfile.Words(source)
	for i, word := range words {
		if scale := scaleOf(word); scale > 0 && (i == 0 || !isDigit(words[i-1][0])) {
			f.units = append(f.units, scale)
			f.values[decimal("1").shifted(scale)] |= plain // "mil clientes"
		}
		if at := slices.IndexFunc(monthNames, func(names wordSet) bool { return names.has(word) }); at >= 0 {
			f.values[decimal(strconv.Itoa(at+1))] |= month
		}
	}
}

func (f *figures) has(n number) bool {
	accepted := plain | percentage | fraction
	switch {
	case n.scale > 0:
		return f.values[n.value.shifted(n.scale)]&plain != 0 || slices.Contains(f.units, n.scale) && f.values[n.value]&plain != 0
	case n.isFraction() && f.values[n.value.shifted(n.scale)]&plain != 0:
		return true
	case n.scale < 0:
		accepted = plain | percentage
	case n.inDate:
		accepted |= month
	}
	lacks := func(value decimal) bool { return f.values[value]&accepted == 0 }
	return !lacks(n.value) || len(n.parts) > 0 && !slices.ContainsFunc(n.parts, lacks)
}

// isFraction reports a percentage under 100; from there up, its fraction would
// match any count of one or two.
func (n number) isFraction() bool {
	return n.scale < 0 && strings.HasPrefix(string(n.value.shifted(n.scale)), "0.")
}
