package n8n

import (
	"cmp"
	"strings"

	"example.com/lifecycle/pkg/journey"
	"example.com/lifecycle/pkg/lazy"
	"example.com/lifecycle/pkg/textfile"
)

// sendAPIs are the endpoints that send when an HTTP Request node posts to them.
var sendAPIs = []struct {
	host, path string
	channel    journey.Channel
}{
	{"api.resend.com", "/emails", journey.Email},
	{"api.sendgrid.com", "/mail/send", journey.Email},
	{"mailgun.net", "/messages", journey.Email},
	{"api.postmarkapp.com", "/email", journey.Email},
	{"api.brevo.com", "/smtp/email", journey.Email},
	{"api.sendinblue.com", "/smtp/email", journey.Email},
	{"api.mailjet.com", "/send", journey.Email},
	{"api.mailersend.com", "/email", journey.Email},
	{"mandrillapp.com", "/messages/send", journey.Email},
	{"googleapis.com", "/messages/send", journey.Email},
	{"graph.microsoft.com", "/sendmail", journey.Email},
	{"api.twilio.com", "/messages", journey.SMS},
	{"api.telnyx.com", "/messages", journey.SMS},
	{"nexmo.com", "/sms", journey.SMS},
	{"api.brevo.com", "/transactionalsms/s", journey.SMS},
	{"graph.facebook.com", "/me/messages", ""}, // Messenger
	{"graph.facebook.com", "/messages", journey.WhatsApp},
	{"wati", "/sendtemplatemessage", journey.WhatsApp},
	{"wati", "/sendsessionmessage", journey.WhatsApp},
	{"z-api.io", "/send-", journey.WhatsApp},
	{"", "/message/sendtext", journey.WhatsApp}, // Evolution API, on the user's own host
	{"onesignal.com", "/notifications", journey.Push},
	{"fcm.googleapis.com", "send", journey.Push},
	{"api.zeptomail", "/email", journey.Email},
	{"api.sparkpost.com", "/transmissions", journey.Email},
	{"api.sendpulse.com", "/smtp/emails", journey.Email},
	{"api.loops.so", "/transactional", journey.Email},
	{"api.openphone.com", "/messages", journey.SMS},
	{"whapi.cloud", "/messages", journey.WhatsApp},
	{"ultramsg.com", "/messages", journey.WhatsApp},
	{"wassenger.com", "/messages", journey.WhatsApp},
	{"360dialog.io", "/messages", journey.WhatsApp},
	{"rapiwa.com", "/send-message", journey.WhatsApp},
	{"wasenderapi.com", "/send-message", journey.WhatsApp},
	{"green-api.com", "/sendmessage", journey.WhatsApp},
	{"", "/send-email", journey.Email},
	{"", "/email/send", journey.Email},
	{"", "/send-sms", journey.SMS},
	{"", "/sms/send", journey.SMS},
	{"hooks.slack.com", "/", ""},
	{"api.telegram.org", "/send", ""},
	{"exp.host", "/push/send", journey.Push},
}

var (
	sendWords     = []string{"send", "enviar", "envia", "envio", "disparar"}
	handOverWords = []string{"verification", "verify", "validation", "validate", "data", "event", "crm", "slack", "webhook", "log", "track", "mark", "update", "list"}
)

// readRequest tells a send made over plain HTTP, by its URL or else its name.
func (n *node) readRequest() bool {
	url := strings.ToLower(n.params.Get("url").Text())
	if url != "" && !strings.EqualFold(n.params.Get("method", "requestMethod").Text(), "POST") {
		return false
	}
	channel, known := endpointChannel(url)
	if !known {
		channel = cmp.Or(channelIn(n.words()), channelIn(textfile.Words(url)))
		// "Send to Email Verification" hands data over; "Send Verification Email" does not.
		last := n.words()[max(len(n.words())-1, 0):]
		if channel == "" || !n.named(sendWords...) || n.named(handOverWords...) && channelIn(last) == "" {
			return false
		}
	}
	if channel == journey.SMS && (strings.Contains(n.params.Raw(), "whatsapp:") || n.named("whatsapp") && !n.named("sms")) {
		channel = journey.WhatsApp
	}
	// Headers and raw bodies hold keys, so only the recipient and named fields are read.
	var to string
	if match := bodyRecipient().FindStringSubmatch(n.params.Get("jsonBody").Text()); match != nil {
		to = match[1]
	}
	n.deliver(channel, to)
	for _, field := range n.params.Get("bodyParameters").Get("parameters").Items() {
		key := strings.ToLower(field.Get("name").Text())
		if n.addCopy(key, field.Get("value")); key == "to" {
			n.recipient = field.Get("value").Text()
		}
	}
	return true
}

var bodyRecipient = lazy.Regexp(`"[tT]o"\s*:[\s\[]*(?:\{\s*"email"\s*:\s*)?"([^"{]*\{\{.*?\}\}|[^"{$]*)"`)

func endpointChannel(url string) (channel journey.Channel, known bool) {
	for _, api := range sendAPIs {
		if _, path, ok := strings.Cut(url, api.host); ok && strings.Contains(path, api.path) {
			return api.channel, true
		}
	}
	return "", false
}

// readUnknownSend counts a node from outside n8n's own set when its type or name leaves no doubt.
func (n *node) readUnknownSend(fullType string) bool {
	var ofType journey.Channel
	switch kind := strings.ToLower(fullType); {
	case containsAny(kind, "whatsapp", "evolution", "rapiwa", "wassenger", "waha", "whapi", "wati"):
		ofType = journey.WhatsApp
	case containsAny(kind, "sms"):
		ofType = journey.SMS
	case containsAny(kind, "mail", "smtp", "resend", "postmark", "brevo"):
		ofType = journey.Email
	}
	channel := cmp.Or(channelIn(n.words()), ofType, channelIn(textfile.Words(n.at.Get("notes").Text())))
	operation := strings.ToLower(n.params.Get("operation").Text())
	byDefault := operation == "" || operation == "post"
	says := n.named(sendWords...) || n.named("sent") || ofType != "" && n.params.Get("subject").Exists() && n.addressee().Exists()
	if channel == "" || containsAny(operation, "presence", "typing", "seen") || !strings.HasPrefix(operation, "send") && (!byDefault || !says) {
		return false
	}
	n.deliver(channel, n.addressee().Text())
	return true
}

func channelIn(words []string) journey.Channel {
	switch {
	case hasAny(words, "whatsapp"):
		return journey.WhatsApp
	case hasAny(words, "sms"):
		return journey.SMS
	case hasAny(words, "email", "mail"):
		return journey.Email
	case hasAny(words, "push"):
		return journey.Push
	}
	return ""
}
