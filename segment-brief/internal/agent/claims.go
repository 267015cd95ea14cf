package agent

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"example.com/lifecycle/pkg/lazy"
	"example.com/lifecycle/pkg/textfile"
)

var (
	// tokenPattern keeps a number, with its marks, in one piece.
	tokenPattern = lazy.Regexp(`[\pL_][\pL\d_]*|\d+(?:[.,]\d+)*(?:e[-+]\d+)?|\S`)

	scales = map[string]float64{"k": 1e3, "mil": 1e3, "thousand": 1e3, "mi": 1e6, "milhao": 1e6, "milhoes": 1e6, "million": 1e6}

	numberWords = sync.OnceValue(func() map[string]float64 {
		values := map[string]float64{"uma": 1, "duas": 2, "quatorze": 14, "cento": 100}
		for _, series := range []struct {
			first, step float64
			words       string
		}{
			{1, 1, "um dois tres quatro cinco seis sete oito nove dez onze doze treze catorze quinze dezesseis dezessete dezoito dezenove"},
			{1, 1, "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"},
			{20, 10, "vinte trinta quarenta cinquenta sessenta setenta oitenta noventa"},
			{20, 10, "twenty thirty forty fifty sixty seventy eighty ninety"},
			{100, 100, "cem duzentos trezentos quatrocentos quinhentos seiscentos setecentos oitocentos novecentos"},
			{200, 100, "duzentas trezentas quatrocentas quinhentas seiscentas setecentas oitocentas novecentas"},
		} {
			for i, word := range strings.Fields(series.words) {
				values[word] = series.first + series.step*float64(i)
			}
		}
		return values
	})
)

// claim is a number in a sentence, in each way that it can be read.
type claim struct {
	readings []reading
	percent  bool
}

// reading is a number as written, and how far rounding may have moved it.
type reading struct{ value, rounding float64 }

// claimsIn finds a sentence's numbers, in digits or in words. L007 and d30 are names, and
// a small number in words ("two messages") is grammar unless it is a share or a multiple.
func claimsIn(sentence string) []claim {
	words := tokenPattern().FindAllString(strings.NewReplacer("por cento", "%", "per cent", "%").Replace(textfile.Fold(sentence)), -1)
	words = append(words, "", "") // room to look ahead
	var claims []claim
	for i := 0; words[i] != ""; i++ {
		found := readings(words[i])
		value, length := spelled(words[i:])
		if length > 0 {
			found, i = []reading{{value, 0.5}}, i+length-1
		} else if scale := scales[words[i+1]]; found != nil && scale > 0 {
			for k, r := range found {
				found[k] = reading{r.value * scale, r.rounding * scale}
			}
			i++
		}
		percent := isOneOf(words[i+1], "% percent pp p ponto pontos point points percentage")
		if found != nil && (length == 0 || value > 10 || percent || isOneOf(words[i+1], "vezes times")) {
			claims = append(claims, claim{found, percent})
		}
	}
	return claims
}

func isOneOf(word, list string) bool { return strings.Contains(" "+list+" ", " "+word+" ") }

// spelled reads "mil e duzentos" or "forty-four" from the start of words, and says how many it took.
func spelled(words []string) (value float64, length int) {
	group := 0.0
	for i, word := range words {
		switch {
		case numberWords()[word] > 0:
			group += numberWords()[word]
		case word == "hundred":
			group = max(group, 1) * 100
		case scales[word] > 0 && len(word) > 2:
			value, group = value+max(group, 1)*scales[word], 0
		case i > 0 && i == length && isOneOf(word, "e and -"):
			continue
		default:
			return value + group, length
		}
		length = i + 1
	}
	return value + group, length
}

// readings gives digits in both conventions: 1.467 is a count in Portuguese and a fraction in English.
func readings(text string) []reading {
	if text[0] < '0' || text[0] > '9' {
		return nil
	}
	all := []reading{}
	for _, marks := range [][2]string{{".", ","}, {",", "."}} {
		whole, decimals, _ := strings.Cut(text, marks[0])
		groups := strings.Split(whole, marks[1])
		if slices.ContainsFunc(groups[1:], func(g string) bool { return len(g) != 3 }) {
			continue
		}
		if x, err := strconv.ParseFloat(strings.Join(groups, "")+"."+decimals, 64); err == nil {
			all = append(all, reading{x, 0.5*math.Pow10(-len(decimals)) + 1e-9})
		}
	}
	return all
}
