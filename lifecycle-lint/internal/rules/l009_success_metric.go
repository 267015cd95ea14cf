package rules

import (
	"strings"
	"unicode"

	"example.com/lifecycle/pkg/finding"
	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/textfile"
)

var successMetric = Rule{
	ID: "L009", Name: "success-metric", Severity: finding.Error, Applies: Declared,
	Title: i18n.M("Métrica de sucesso ausente ou de vaidade", "Missing or vanity success metric"),
	Why: i18n.M(
		"Uma jornada sem métrica nunca é desligada, porque nunca falha: é um erro. Aberturas, cliques e envios medem a mensagem, não o que o cliente fez depois: é um aviso. Contam palavras inteiras, nas duas línguas: `taxa_abertura` e `ctr` são vaidade; `resends_prevented` e `abertura_de_conta` não são.",
		"A journey with no metric is never switched off, because it never fails: that is an error. Opens, clicks and sends measure the message, not what the customer did next: that is a warning. Whole words count, in both languages: `taxa_abertura` and `ctr` are vanity; `resends_prevented` and `accounts_opened` are not."),
	Bad: `id: onboarding
success_metric: open_rate
`,
	Good: `id: onboarding
success_metric: second_order_within_30_days
`,
	Check: func(p *Pass) {
		j := p.Journey
		d := Defect{Pos: j.MetricPos, Fix: i18n.M(
			"Ponha em `success_metric` o que o cliente deve fazer, como `retencao_d30` ou `recompra_em_60d`.",
			"Put in `success_metric` what the customer should do, such as `retention_d30` or `repeat_order_60d`.")}
		switch {
		case strings.TrimSpace(j.SuccessMetric) == "":
			d.Title = i18n.M("Jornada sem métrica de sucesso", "Journey with no success metric")
			d.Detail = i18n.M(
				"Nada diz o que esta jornada deve mudar, então ela seguirá enviando mesmo que não sirva para nada.",
				"Nothing says what this journey should change, so it will go on sending even if it does no good.")
		case isVanity(j.SuccessMetric):
			d.Severity, d.Title = finding.Warning, i18n.M("Métrica de vaidade", "Vanity metric")
			d.Detail = i18n.M(
				"`%s` mede a mensagem, não o cliente: pode subir enquanto ninguém compra nem fica.",
				"`%s` measures the message, not the customer: it can rise while nobody buys or stays.", j.SuccessMetric)
		default:
			return
		}
		p.Report(d)
	},
}

// isVanity looks for a word about the message, with none about the business to redeem it.
func isVanity(metric string) bool {
	vanity := false
	for _, word := range textfile.Words(splitCamelCase(metric)) {
		switch strings.TrimSuffix(word, "s") {
		case "open", "opened", "openrate", "abertura", "aberto", "click", "clicked", "clickrate", "clickthrough", "clique", "ctr", "ctor",
			"send", "sent", "envio", "enviado", "enviada", "delivered", "deliverability", "entregabilidade", "entregue",
			"impression", "impressao", "impressoe":
			vanity = true
		case "account", "conta", "order", "pedido", "purchase", "compra", "revenue", "receita", "conversion", "conversao",
			"ticket", "chamado", "proposal", "proposta", "document", "documento", "app":
			return false
		}
	}
	return vanity
}

func splitCamelCase(text string) string {
	var split strings.Builder
	previous := ' '
	for _, r := range text {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			split.WriteByte(' ')
		}
		split.WriteRune(r)
		previous = r
	}
	return split.String()
}
