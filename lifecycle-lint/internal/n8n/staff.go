package n8n

import (
	"slices"
	"strings"

	"example.com/lifecycle/pkg/textfile"
)

var (
	staffWords = []string{
		"admin", "owner", "team", "manager", "staff", "internal", "rep", "hr", "approver", "supervisor", "recruiter",
		"management", "ops", "myself", "equipe", "gestor", "gerente", "vendedor", "interno",
	}
	alertWords = []string{
		"alert", "notify", "notification", "error", "escalate", "escalation", "approval",
		"alerta", "notificar", "erro", "aprovacao",
	}
	customerWords = []string{
		"customer", "client", "lead", "user", "buyer", "attendee", "subscriber", "guest", "patient", "candidate", "applicant",
		"prospect", "member", "student", "participant", "contact", "cliente", "aluno", "paciente",
	}
)

// settleRecipients takes out the sends that go to the team. One that goes to the
// same address as a customer's message stays, whatever its name.
func (w *workflow) settleRecipients() {
	var doubtful []*node
	customers := map[string]bool{}
	for _, n := range w.nodes {
		switch {
		case n.role != sends:
		case forStaff(n.name, n.recipient):
			doubtful = append(doubtful, n)
		case n.recipient != "":
			customers[n.recipient] = true
		}
	}
	for _, n := range doubtful {
		if !customers[n.recipient] {
			n.alertStaff()
		}
	}
}

// forStaff tells a message to the team from one to the customer. The recipient
// says most; where it is only "email", or was blanked, the node's name decides.
func forStaff(name, recipient string) bool {
	if recipient = strings.ToLower(recipient); strings.Trim(recipient, "= ") != "" && !strings.Contains(recipient, "{{") ||
		strings.Contains(recipient, "$env") || strings.Contains(recipient, "$vars") {
		return true
	}
	// What follows .json is the field. What precedes it is another node's name.
	field := recipient
	if at := strings.Index(recipient, "json"); at >= 0 {
		field = recipient[at:]
	}
	mentions := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(field, word) })
	}
	switch {
	case mentions("admin", "owner", "team", "manager", "staff", "internal", "approver", "support", "sales", "notif", "alert", "assignee"):
		return true
	case mentions("customer", "client", "buyer", "attendee", "subscriber", "guest", "patient", "invitee", "billing"):
		return false
	}
	words := textfile.Words(name)
	if hasAny(words, staffWords...) {
		return true
	}
	alert := slices.IndexFunc(words, func(word string) bool { return hasAny([]string{word}, alertWords...) })
	if alert < 0 {
		return false
	}
	// "Notify Customer" is for the customer; "Notify of New Customer" is not.
	after := words[alert+1 : min(alert+4, len(words))]
	toCustomer := hasAny(after, customerWords...) && !hasAny(after, "new", "of", "about", "hot", "novo") ||
		alert > 0 && hasAny(words[alert-1:alert], "customer", "client", "user") && !hasAny(words, "new")
	return !toCustomer
}
