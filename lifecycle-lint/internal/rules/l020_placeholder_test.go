package rules

import "testing"

func TestPlaceholders(t *testing.T) {
	for text, want := range map[string]string{
		"Welcome to [Company Name]!":            "[Company Name]",
		"Bem-vindo à [Nome da Empresa]":         "[Nome da Empresa]",
		"[HOST_EMAIL]":                          "[HOST_EMAIL]",
		"Book at [Calendly link here].":         "[Calendly link here]",
		"<your_email_address>":                  "<your_email_address>",
		"<__PLACEHOLDER_VALUE__Sender__>":       "<__PLACEHOLDER_VALUE__Sender__>",
		"Regards, YOUR_NAME_HERE":               "YOUR_NAME_HERE",
		"( Type your ideal Email )":             "( Type your ideal Email )",
		"user@example.com":                      "@example.com",
		"https://yourdomain.com/cart":           "yourdomain.com",
		"Hi {{ $json.name }}":                   "{{ $json.name }}",
		"[Action Required] Confirm your email":  "",
		"[Your order has shipped]":              "",
		"[Update] Our prices":                   "",
		"[New Product] The steel pan":           "",
		"[Confirm Your Email] Welcome":          "",
		"See [your account](https://a.example)": "",
		"Hi {{ first_name|default:'[name]' }}":  "",
		`<input placeholder="Name"> <address>`:  "",
		"<!--[if mso]><table><![endif]-->":      "",
		"TODO MUNDO GANHA":                      "",
		"Grow your company.com is no longer":    "",
	} {
		if got := findPlaceholder(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
