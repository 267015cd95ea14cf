package n8n

import (
	"slices"
	"strings"

	"example.com/lifecycle/pkg/journey"
)

var (
	staffWords = []string{
		"admin", "owner", "team", "manager", "staff", "internal", "rep", "hr", "approver", "supervisor", "recruiter", "csm",
		"management", "ops", "myself", "equipe", "gestor", "gerente", "vendedor", "interno",
	}
	// These are staff only as addressees: "Send to Sales", but not "Sales Pitch".
	departments = []string{"sales", "support", "finance", "agent", "me", "vendas", "suporte"}

	alertWords   = []string{"alert", "notify", "notification", "approval", "alerta", "notificar", "aprovacao"}
	troubleWords = []string{"error", "escalate", "escalation", "erro"}
	reportWords  = []string{"report", "summary", "digest", "relatorio", "resumo"}

	customerWords = []string{
		"customer", "client", "lead", "user", "buyer", "attendee", "subscriber", "guest", "patient", "candidate", "applicant",
		"prospect", "member", "student", "participant", "contact", "cliente", "aluno", "paciente",
	}
	lifecycleWords = []string{"welcome", "thank", "nurture", "winback", "abandoned", "cart", "day", "your", "vindas"}

	// Parts of the name of the field that holds the recipient.
	staffFields = []string{
		"admin", "owner", "team", "manager", "staff", "internal", "approver", "support", "notif", "alert", "assigne", "recruiter",
		"supervisor", "salesemail", "sales_", "salesrep", "salesperson", "repemail", "rep_email", "rep email", "agentemail", "agent_email", "csm",
	}
	customerFields = []string{"customer", "client", "buyer", "attendee", "subscriber", "guest", "patient", "invitee", "billing", "candidate", "applicant"}
)

// settleRecipients takes out the sends that go to the team.
func (w *workflow) settleRecipients() {
	var doubtful []*node
	customers := map[string]bool{}
	for _, n := range w.nodes {
		switch {
		case n.role != sends:
		case w.hasFixedRecipient(n):
			if n.fixedRecipient = n.meantForCustomer(); !n.fixedRecipient {
				n.alertStaff()
			}
		case n.forStaff():
			doubtful = append(doubtful, n)
		case n.recipient != "":
			customers[n.recipient] = true
		}
	}
	// What goes to the same address as a customer's message stays, whatever its name.
	for _, n := range doubtful {
		if !customers[n.recipient] {
			n.alertStaff()
		}
	}
}

// hasFixedRecipient reports whether every run sends to one address: one that is
// typed in, or kept in the environment or in a node of settings.
func (w *workflow) hasFixedRecipient(n *node) bool {
	to := n.recipient
	if !strings.Contains(to, "{{") {
		return strings.Trim(to, "= ") != ""
	}
	source, field, found := strings.Cut(to, "json")
	if !found {
		return strings.Contains(to, "$env") || strings.Contains(to, "$vars") || strings.Contains(to, "@") && !strings.Contains(to, "$")
	}
	quoted := strings.FieldsFunc(source, func(r rune) bool { return r == '\'' || r == '"' })
	if len(quoted) < 2 {
		return false
	}
	settings := w.byName[quoted[1]]
	if settings == nil || !settings.named("config", "configuration", "configured", "setting", "variable") {
		return false
	}
	field = strings.Trim(field, `.[]'" }`)
	for _, assignment := range settings.params.Get("assignments").Get("assignments").Items() {
		if assignment.Get("name").Text() == field {
			return !isExpression(assignment.Get("value").Text())
		}
	}
	return false
}

// meantForCustomer recognises a customer's message that still goes to the
// address with which its author tried it out.
func (n *node) meantForCustomer() bool {
	if n.named(staffWords...) || n.named(troubleWords...) || n.named(reportWords...) || n.addresses(departments) {
		return false
	}
	if n.addresses(customerWords) || containsAny(strings.ToLower(n.recipient), customerFields...) {
		return true
	}
	return !n.named(alertWords...) && (n.named(lifecycleWords...) || slices.ContainsFunc(n.step.Content, greetsByName))
}

func greetsByName(text journey.Text) bool {
	return slices.ContainsFunc([]string{"Hi …", "Hello …", "Hey …", "Dear …", "Olá …", "Olá, …", "Oi …"}, func(greeting string) bool {
		return strings.Contains(text.Value, greeting)
	})
}

// forStaff tells a message to the team from one to the customer. The recipient's
// field says most; where it is only "email", or was blanked, the node's name decides.
func (n *node) forStaff() bool {
	// What follows .json is the field. What precedes it is another node's name.
	field := strings.ToLower(n.recipient)
	field = field[max(strings.Index(field, "json"), 0):]
	switch {
	case containsAny(field, staffFields...):
		return true
	case containsAny(field, customerFields...), n.addresses(customerWords):
		return false
	case n.addresses(staffWords) && !n.named(lifecycleWords...), n.addresses(departments):
		return true
	case n.named("welcome", "your") && !n.named(alertWords...):
		return false // "Welcome to the Team"
	case n.named(staffWords...), n.named(troubleWords...), field == "" && n.named(reportWords...):
		return true
	case !n.named(alertWords...):
		return false
	case n.named("new", "hot", "novo", "lead"):
		return true
	}
	// A "Shipping Notification" to the item's own address is the customer's.
	last := strings.Trim(field[strings.LastIndexAny(field, ".[")+1:], `]'" }`)
	own := slices.Contains([]string{"email", "phone"}, qualifiers.Replace(last))
	return !own && !n.named("customer", "client", "user")
}

var qualifiers = strings.NewReplacer("user", "", "contact", "", "address", "", "number", "", "_", "", " ", "")

// addresses reports whether the node's name says that it goes to one of whom:
// "Reply to the Customer" or "Notify Customer", but not "Notify of New Customer".
func (n *node) addresses(whom []string) bool {
	words := slices.DeleteFunc(slices.Clone(n.words()), func(word string) bool { return word == "the" })
	for i := 1; i < len(words); i++ {
		if slices.Contains([]string{"to", "notify", "alert", "remind", "para", "ao", "notificar"}, words[i-1]) && hasAny(words[i:i+1], whom...) {
			// "to Customer Success Team" goes on to say someone else.
			return hasAny(words[i:i+1], staffWords...) || !hasAny(words[i+1:], "success", "center", "team", "owner", "manager", "support")
		}
	}
	return false
}
