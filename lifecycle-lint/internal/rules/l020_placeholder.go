package rules

import (
	"cmp"
	"regexp"
	"strings"
	"sync"

	"example.com/lifecycle/pkg/finding"
	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/journey"
)

var placeholderText = Rule{
	ID: "L020", Name: "placeholder-text", Severity: finding.Warning, Applies: Live,
	Title: i18n.M("Texto de exemplo no que é enviado", "Placeholder text in what is sent"),
	Why: i18n.M(
		"Modelos vêm com lacunas como [Nome da Empresa], YOUR_NAME_HERE ou um remetente em example.com, e o cliente as lê como estão. "+
			"No n8n, o mesmo acontece com {{ $json.nome }} num campo que não é uma expressão. Variáveis de personalização não contam.",
		"Templates come with blanks such as [Company Name], YOUR_NAME_HERE or a sender at example.com, and the customer reads them as they stand. "+
			"In n8n the same happens to {{ $json.name }} in a field that is not an expression. Personalisation tags do not count."),
	Bad: `id: welcome
steps:
  - id: welcome
    type: message
    channel: email
    content: {subject: "Welcome to [Company Name], {{ first_name }}"}
`,
	Good: `id: welcome
steps:
  - id: welcome
    type: message
    channel: email
    content: {subject: "Welcome to the course, {{ first_name }}"}
`,
	Check: func(p *Pass) {
		for step := range p.Steps(journey.Message) {
			if goesOut(p.Journey, step) {
				reportPlaceholder(p, step)
			}
		}
	},
}

func reportPlaceholder(p *Pass, step *journey.Step) {
	var blanks []i18n.Message
	defect := Defect{Step: step, Fix: i18n.M("Troque-o pelo texto de verdade.", "Replace it with the real text.")}
	check := func(text journey.Text) {
		found := findPlaceholder(text.Value)
		if found == "" {
			return
		}
		if strings.HasPrefix(found, "{{") {
			defect.Fix = i18n.M("Mude o campo de Fixed para Expression.", "Switch the field from Fixed to Expression.")
		}
		defect.Pos = cmp.Or(defect.Pos, text.Pos)
		blanks = append(blanks, i18n.M("%q em %s", "%q in its %s", found, text.Field))
	}
	for _, text := range step.Content {
		check(text)
	}
	check(journey.Text{Field: "template", Value: step.Template})
	if blanks != nil {
		defect.Detail = i18n.M("%s sai com %s.", "%s goes out with %s.", label(step), i18n.List(blanks))
		p.Report(defect)
	}
}

// Bodies are long and patterns are slow, so a pattern is tried only around its cue.
var placeholders = sync.OnceValue(func() []placeholder {
	const (
		asks    = `your|insert|enter|add|type|replace|placeholder|seu|sua|insira|digite`
		things  = `name|company|brand|business|product|store|link|url|date|signature|nome|empresa|marca|produto|loja`
		details = `name|email|phone|number|address|title|position|website|link|url|nome|telefone|cargo`
	)
	pattern := regexp.MustCompile
	return []placeholder{
		{"{{", pattern(`^\{\{\s*\$(json|node|\(|input)[^{}]{0,60}(\}\})?`)},
		// [Company Name], but not [New Product], [Your order has shipped] or a [link](to).
		{"[", pattern(`(?i)^(\[(` + strings.Join([]string{
			`((` + asks + `)[ _])?(` + things + `)`,
			`(` + asks + `|` + things + `)[ _](\pL+[ _])?(` + details + `)`,
			`(\pL+ ){1,2}(name|link|url)|\pL+(_\pL+)*_(` + details + `)|nome d[aeo] \pL+`,
			`(insert|insira|placeholder)[^\]]{0,40}|[^\]]{0,30}(` + details + `|text|texto) (here|aqui)`,
		}, "|") + `)\])([^(]|$)`)},
		{"<", pattern(`(?i)^<_*(` + asks + `)[ _-][^<>="]{1,60}>`)},
		{"(", pattern(`(?i)^\( ?(type|insert|digite|insira) (your|seu|sua) [^()]{1,40}\)`)},
		{"YOUR_", pattern(`^YOUR_[A-Z_]+`)},
		{"INSERT", pattern(`^INSERT[ _](YOUR|HERE|[A-Z]+[ _]HERE)[A-Z_ ]{0,30}`)},
		{"REPLACE_", pattern(`^REPLACE_[A-Z_]+`)},
		{"PLACEHOLDER", pattern(`^PLACEHOLDER\w*`)},
		{"TODO", pattern(`^TODO(:|$)`)},
		{"Your Company Name", nil},
		{"Your Name Here", nil},
		{"Lorem ipsum", nil},
		{"lorem ipsum", nil},
		{"@example.", pattern(`^@example\.(com|org|net)\b`)},
		{"//example.", pattern(`^//example\.(com|org|net)\b`)},
		{"www.example.", pattern(`^www\.example\.(com|org|net)\b`)},
		{"your", pattern(`^(?:your-?(?:company|domain|website|site|store|shop|business|brand|app)\.(?:com|myshopify\.com|io)\b|your_(?:email|name|company|phone)\w*|your[.-]?e?mail@)`)},
	}
})

type placeholder struct {
	cue     string
	pattern *regexp.Regexp // from the cue on; its first group, if it holds the cue, is the placeholder
}

// findPlaceholder returns the first blank that text was sent with, or "".
func findPlaceholder(text string) string {
	const longest = 100
	for _, kind := range placeholders() {
		for from := 0; ; from++ {
			i := strings.Index(text[from:], kind.cue)
			if i < 0 {
				break
			}
			from += i
			if kind.pattern == nil {
				return kind.cue
			}
			rest := text[from:min(from+longest, len(text))]
			if isOrdinary(rest) {
				continue
			}
			match := kind.pattern.FindStringSubmatch(rest)
			if match == nil || kind.cue != "{{" && insideTag(text[max(from-longest, 0):from]) {
				continue
			}
			if len(match) > 1 && strings.HasPrefix(match[1], kind.cue) {
				return match[1]
			}
			return match[0]
		}
	}
	return ""
}

// isOrdinary spares the patterns what most cues turn out to be: the word "your",
// or an HTML tag, which is one word or has an attribute.
func isOrdinary(text string) bool {
	if text[0] != '<' {
		return strings.HasPrefix(text, "your ")
	}
	end := strings.IndexAny(text, "=>")
	return end < 0 || text[end] == '=' || !strings.ContainsAny(text[:end], " _-")
}

// insideTag reports whether text ends inside {{ }} or {% %}, which is code.
func insideTag(text string) bool {
	return max(strings.LastIndex(text, "{{"), strings.LastIndex(text, "{%")) > max(strings.LastIndex(text, "}}"), strings.LastIndex(text, "%}"))
}
