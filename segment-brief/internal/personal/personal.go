// Package personal finds the columns that identify a person, by their names and by their content.
// It leans towards hiding: a column hidden by mistake is named in the report and can be released.
package personal

import (
	"slices"
	"strings"
	"unicode"

	"example.com/lifecycle/segment-brief/internal/engine"
	"example.com/lifecycle/segment-brief/internal/header"
	"example.com/lifecycle/segment-brief/internal/source"
)

const (
	contacts header.Vocabulary = "email* e_mail mail correio phone* telephone* telefone* tel fone cel celular mobile whatsapp* whats zap fax msisdn " +
		"cpf* cnpj* rg cnh doc document* ssn nif passport* passaporte tax_id taxid vat iban pix card cartao " +
		"address* addr endereco* logradouro rua street complemento cep zip zipcode postal postcode " +
		"ip username user_name login instagram facebook linkedin twitter handle password senha token"
	names header.Vocabulary = "name names nome nomes sobrenome surname firstname lastname fullname nomecompleto apelido nickname razao_social " +
		"responsavel titular destinatario recipient"
	locations header.Vocabulary = "lat latitude lng lon longitude coord* geolocation"
	births    header.Vocabulary = "birth* dob nascimento nasc aniversario born"
	remarks   header.Vocabulary = "obs observac* note notes comment* comentario* message mensagem feedback anotac*"

	staff header.Vocabulary = "owner manager gerente vendedor* seller salesperson rep representante agent atendente holder resp consultor* " +
		"professor* teacher instrutor* tutor operador* assignee corretor* indicado_por referred_by"
	// A header made of these says nothing of what stands under it.
	mute header.Vocabulary = "col column coluna field campo var unnamed value valor text texto info dado dados data extra custom attr misc " +
		"a b c d e f g h i j k l m n o p q r s t u v w x y z 0* 1* 2* 3* 4* 5* 6* 7* 8* 9*"
	people                   = staff + " customer client cliente first last full"
	places header.Vocabulary = "city cidade municipio state estado uf country pais region regiao bairro"
	// things have names, too.
	things = places + " plan plano product* produto* item* sku event* evento* action acao campaign* campanha* channel canal categor* " +
		"course curso class aula lesson store loja brand marca " +
		"segment* source origem page pagina screen tela feature tier type tipo status method metodo coupon cupom department lineitem"
)

const (
	fewValues  = 12 // the most that a column such as email_opt_in or phone_service has
	manyValues = 50
)

// Is reports whether a column identifies people.
func Is(column *source.Column) bool {
	switch {
	case column.Nested():
		return true
	case column.Kind == engine.Boolean:
		return false
	case column.Kind == engine.Date:
		return births.In(column.Name)
	}
	return byName(column) || ByContent(column)
}

func byName(column *source.Column) bool {
	name, distinct := column.Name, column.Distinct()
	few := distinct <= fewValues && distinct <= max(2, len(column.Sample)/2) && len(column.Sample) > 0
	if column.Kind == engine.Number {
		long := column.Share(func(value string) bool { return len(value) >= 5 && !strings.Contains(value, ".") })
		return locations.In(name) || (contacts.In(name) || births.In(name)) && long > 0.5
	}
	switch {
	case names.In(name) && (!things.In(name) || people.In(name)), locations.In(name):
		return true
	case contacts.In(name) || births.In(name):
		return !few || column.Share(func(value string) bool { return countDigits(value) >= 3 }) > 0
	case remarks.In(name):
		return !few
	case (staff.In(name) && !things.In(name) || mute.Covers(name)) && distinct > 1 && column.Share(isFullName) > 0.5:
		return true
	}
	return header.Customer.In(name) && !things.In(name) && !few && column.Share(hasSpace) > 0.5
}

// ByContent reports whether a column's values identify people, whatever it is called.
func ByContent(column *source.Column) bool {
	if column.Kind == engine.Number {
		return column.Type == engine.TypeWhole && (column.Share(isCPF) > 0.8 || column.Share(isBareMobile) > 0.8 || column.Share(isCard) > 0.8)
	}
	values := slices.Compact(slices.Sorted(slices.Values(column.Sample)))
	distinct := &source.Column{}
	for i := 0; i < len(values); i += 1 + len(values)/300 {
		distinct.Sample = append(distinct.Sample, values[i])
	}
	switch {
	case slices.ContainsFunc(values, func(value string) bool { return Mask(value) != value }):
		return true
	case distinct.Share(isContact) > 0.3 || distinct.Share(isCPF) > 0.8 || distinct.Share(isCard) > 0.8:
		return true
	case places.In(column.Name): // many are named after people
		return false
	case things.In(column.Name):
		return distinct.Share(startsWithGivenName) > 0.5
	case distinct.Share(hasCommonName) > max(0.25, 1/float64(len(values))):
		return true
	}
	// Words that differ on most rows are names or free text. In orders, a name repeats, but there are many.
	varied := len(values) > 1 && len(values) == len(column.Sample) || len(values) > fewValues && 2*len(values) > len(column.Sample)
	return varied && distinct.Share(isWords) > 0.5 || len(values) > manyValues && distinct.Share(isCapitalised) > 0.8
}

func hasSpace(value string) bool {
	return strings.Contains(value, " ")
}

func isWords(value string) bool {
	return hasSpace(value) && 2*countDigits(value) < len(value) && strings.ContainsFunc(value, unicode.IsLetter)
}

// isCapitalised reports whether a value is several words, of which the first and last start in upper case.
func isCapitalised(value string) bool {
	words := strings.Fields(value)
	return len(words) > 1 && unicode.IsUpper([]rune(words[0])[0]) && unicode.IsUpper([]rune(words[len(words)-1])[0])
}

func isFullName(value string) bool {
	return isCapitalised(value) && !strings.ContainsFunc(value, func(r rune) bool { return !unicode.IsLetter(r) && !strings.ContainsRune(" .'-", r) })
}

func countDigits(value string) (digits int) {
	for i := range len(value) {
		if value[i] >= '0' && value[i] <= '9' {
			digits++
		}
	}
	return digits
}
