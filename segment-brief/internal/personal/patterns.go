package personal

import (
	"strings"

	"example.com/lifecycle/pkg/lazy"
	"example.com/lifecycle/pkg/textfile"
)

var (
	// unmistakable is personal wherever it stands: an e-mail, a written-out CPF, a phone with its area code.
	unmistakable = lazy.Regexp(`[\pL\d._%+-]+@[\pL\d-]+(\.[\pL\d-]+)+|\b\d{3}\.\d{3}\.\d{3}-\d\d\b|\(\d{2,3}\) ?\d{3,5}[- ]?\d{4}\b|\+\d{1,3}[ -]?\d{2,3}[ -]?\d{3,5}[ -]?\d{4}\b`)
	// contact is personal when much of a column looks like it.
	contact = lazy.Regexp(`(?i)^(\d{2,3}[ .-]\d{3,5}[ .-]\d{4}|9\d{4}-\d{4}|\d{5}-\d{3}|\d{3}-\d\d-\d{4}|\d\d\.\d{3}\.\d{3}[/-].+|(\d{1,3}\.){3}\d{1,3}|@\w+)$` +
		`|^(rua|r\.|av\.?|avenida|alameda|travessa|rodovia|estrada|pra[cç]a) .*\d|^\d+ .* (st|street|ave|avenue|road|rd|lane|drive|blvd)\b`)
	bareMobile = lazy.Regexp(`^(55)?[1-9]{2}9\d{8}$`)
)

// Mask replaces what is unmistakably personal in a text.
func Mask(text string) string {
	if !strings.ContainsAny(text, "@(+") && (countDigits(text) < 11 || !strings.Contains(text, ".")) {
		return text
	}
	return unmistakable().ReplaceAllString(text, "[personal]")
}

func isContact(value string) bool {
	return (countDigits(value) > 0 || value[0] == '@') && (contact().MatchString(value) || isBareMobile(value))
}

func isBareMobile(value string) bool {
	return len(value) >= 11 && bareMobile().MatchString(value)
}

// isCPF checks the two check digits of a Brazilian taxpayer number, which may have lost its leading zeros.
func isCPF(value string) bool {
	if len(value) < 9 || len(value) > 11 || countDigits(value) != len(value) {
		return false
	}
	value = strings.Repeat("0", 11-len(value)) + value
	for _, length := range []int{9, 10} {
		sum := 0
		for i := range length {
			sum += int(value[i]-'0') * (length + 1 - i)
		}
		if sum*10%11%10 != int(value[length]-'0') {
			return false
		}
	}
	return true
}

// isCard applies Luhn's check to what is as long as a payment card's number.
func isCard(value string) bool {
	if len(value) < 15 {
		return false
	}
	value = strings.NewReplacer(" ", "", "-", "").Replace(value)
	if len(value) < 15 || len(value) > 16 || countDigits(value) != len(value) {
		return false
	}
	sum := 0
	for i := range len(value) {
		digit := int(value[len(value)-1-i]-'0') << (i % 2)
		sum += digit/10 + digit%10
	}
	return sum%10 == 0
}

// givenNames are common in Brazil and in English-speaking countries. A column of people's names
// starts with one of them often enough to be told from a column of anything else.
const givenNames = " adriana alessandra alex alexandre alice aline amanda ana anderson andre andrea andrew anna anthony antonia antonio arthur " +
	"ashley barbara beatriz bernardo betty bianca brian bruna bruno caio camila carla carlos carol carolina charles christopher clara claudia " +
	"cristina daniel daniela davi david debora diego donald douglas edson eduarda eduardo elaine elisa elizabeth emily emma enzo eric fabiana " +
	"fabio felipe fernanda fernando flavia francisca francisco gabriel gabriela george giovanna guilherme gustavo heitor helena henrique igor " +
	"isabel isabela jack james jane jason jennifer jessica joana joao john jorge jose joseph joshua julia juliana julio karen kevin larissa " +
	"laura leandro leonardo leticia linda lisa luana lucas lucia luciana luis luiz luiza manoel manuela marcela marcelo marcia marcio marcos " +
	"margaret maria mariana marina mario mark mary mateus matheus matthew michael michelle miguel monica nancy natalia nicole olivia patricia " +
	"paul paula paulo pedro peter priscila rafael rafaela raimundo raquel renata renato ricardo richard rita robert roberto rodrigo rosa ryan " +
	"samuel sandra sara sarah sergio simone sofia sonia sophia steven susan tatiana thiago thomas tiago vanessa vera victor vinicius vitor william "

func startsWithGivenName(value string) bool {
	words := textfile.Words(value)
	return len(words) > 0 && !strings.Contains(value, "_") && strings.Contains(givenNames, " "+words[0]+" ")
}

const surnames = " almeida alves andrade araujo barbosa barros batista cardoso carvalho castro cavalcanti costa dias fernandes ferreira freitas " +
	"garcia gomes goncalves gonzalez hernandez johnson jones lima lopes lopez machado marques martinez martins melo mendes miller moraes moreira " +
	"nascimento nunes oliveira pereira pinto ramos ribeiro rocha rodrigues rodriguez santana santos silva smith soares sousa souza teixeira " +
	"vieira williams wilson "

// hasCommonName also knows a person whose given name is rare by their surname.
func hasCommonName(value string) bool {
	words := textfile.Words(value)
	return startsWithGivenName(value) || len(words) > 1 && !strings.Contains(value, "_") && countDigits(value) == 0 && strings.Contains(surnames, " "+words[len(words)-1]+" ")
}
