package n8n

import (
	"slices"
	"strings"

	"example.com/lifecycle/lifecycle-lint/internal/jsondoc"
	"example.com/lifecycle/pkg/journey"
	"example.com/lifecycle/pkg/textfile"
)

// sender is a resource of a node type that can send. An export leaves out a
// parameter that has its default, so "" stands for the default where it sends.
type sender struct {
	kind                  string
	resources, operations []string
	channel               journey.Channel // none for a team's chat or pager
}

func either(values ...string) []string { return values }

var senders = []sender{
	// Gmail 1 defaults to drafts; see node.sender.
	{"gmail", either("", "message"), either("", "send", "reply", "sendAndWait"), journey.Email},
	{"gmail", either("thread"), either("reply"), journey.Email},
	{"emailSend", either("", "email"), either("", "send", "sendAndWait"), journey.Email},
	{"microsoftOutlook", either("", "message"), either("", "send", "reply", "sendAndWait"), journey.Email},
	{"microsoftOutlook", either("draft"), either("send"), journey.Email},
	{"sendGrid", either("mail"), either("", "send"), journey.Email},
	{"mailgun", either(""), either("", "send"), journey.Email},
	{"mailjet", either("", "email"), either("", "send", "sendTemplate"), journey.Email},
	{"mandrill", either("", "message"), either("", "sendTemplate", "sendHtml"), journey.Email},
	{"sendInBlue", either("", "email"), either("", "send", "sendTemplate"), journey.Email},
	{"awsSes", either("", "email"), either("", "send", "sendTemplate"), journey.Email},
	{"awsSes", either("customVerificationEmail"), either("send"), journey.Email},
	{"keap", either("email"), either("send"), journey.Email},
	{"mautic", either("", "contact"), either("sendEmail"), journey.Email},
	{"mautic", either("segmentEmail"), either("", "send"), journey.Email},
	{"mailchimp", either("campaign"), either("send", "resend"), journey.Email},
	{"quickbooks", either("estimate", "invoice", "payment"), either("send"), journey.Email},

	{"twilio", either("", "sms"), either("", "send"), journey.SMS},
	{"mailjet", either("sms"), either("", "send"), journey.SMS},
	{"messageBird", either("", "sms"), either("", "send"), journey.SMS},
	{"mocean", either("", "sms"), either("", "send"), journey.SMS},
	{"msg91", either("", "sms"), either("", "send"), journey.SMS},
	{"plivo", either("", "sms", "mms"), either("", "send"), journey.SMS},
	{"sms77", either("", "sms"), either("", "send"), journey.SMS},
	{"vonage", either("", "sms"), either("", "send"), journey.SMS},
	{"whatsApp", either("", "message"), either("", "send", "sendTemplate", "sendAndWait"), journey.WhatsApp},
	{"pushover", either("", "message"), either("", "push"), journey.Push},

	{"slack", either("", "message"), either("", "post", "sendAndWait"), ""},
	{"telegram", either("", "message"), either("", "send", "sendMessage", "sendAndWait", "sendPhoto", "sendDocument", "sendVideo", "sendAudio"), ""},
	{"discord", either("", "message"), either("", "send", "sendLegacy", "sendAndWait"), ""},
	{"microsoftTeams", either("chatMessage", "channelMessage"), either("", "create", "reply", "sendAndWait"), ""},
	{"googleChat", either("", "message"), either("", "create", "sendAndWait"), ""},
	{"mattermost", either("", "message"), either("", "post"), ""},
	{"line", either("", "notification"), either("", "send"), ""},
	{"pushbullet", either("", "push"), either("", "create"), ""},
	{"pushcut", either("", "notification"), either("", "send"), ""},
	{"awsSns", either(""), either("", "publish"), ""},
	{"twilio", either("call"), either("", "make"), ""},
}

func (n *node) sender(kind string) *sender {
	for i := range senders {
		s := &senders[i]
		if s.kind != kind || !slices.Contains(s.resources, n.params.Get("resource").Text()) ||
			!slices.Contains(s.operations, n.params.Get("operation").Text()) {
			continue
		}
		// A hand-written Gmail 1 node often lacks its resource. Its name says what was meant.
		if kind == "gmail" && n.version < 2 && !n.params.Get("resource", "operation", "sendTo").Exists() &&
			(n.named("draft", "rascunho") || !n.params.IsEmpty() && !n.named(sendWords...)) {
			return nil
		}
		return s
	}
	return nil
}

func (n *node) readSend() bool {
	s := n.sender(n.kind)
	if s == nil {
		return false
	}
	n.awaitsReply = n.params.Get("operation").Text() == "sendAndWait"
	to := n.params.Get("sendTo", "toEmail", "toList", "toRecipients", "toAddresses", "to", "receipients", "recipients", "recipientPhoneNumber", "userKey")
	if list := to.Items(); len(list) > 0 {
		to = list[0]
	}
	channel := s.channel
	if channel == journey.SMS && (n.params.Get("toWhatsapp").Bool(false) || strings.Contains(to.Text(), "whatsapp:")) {
		channel = journey.WhatsApp
	}
	n.deliver(channel, to.Text())
	return true
}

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
	{"exp.host", "/push/send", journey.Push},
}

// readRequest tells a send made over plain HTTP, by its URL or else its name.
func (n *node) readRequest() bool {
	url := strings.ToLower(n.params.Get("url").Text())
	if url != "" && !strings.EqualFold(n.params.Get("method", "requestMethod").Text(), "POST") {
		return false
	}
	channel, found := n.namedChannel(), false
	for _, api := range sendAPIs {
		if _, path, ok := strings.Cut(url, api.host); ok && strings.Contains(path, api.path) {
			if found = true; api.channel != journey.SMS || channel != journey.WhatsApp {
				channel = api.channel
			}
			break
		}
	}
	// "Send to Email Verification" hands data over; it sends no e-mail.
	if !found && (channel == "" || !n.named(sendWords...) || n.named(handOverWords...)) {
		return false
	}
	// Headers and raw bodies hold keys, so only named fields are read.
	n.deliver(channel, "")
	for _, field := range n.params.Get("bodyParameters").Get("parameters").Items() {
		key := strings.ToLower(field.Get("name").Text())
		if n.addCopy(key, field.Get("value")); key == "to" {
			n.recipient = field.Get("value").Text()
		}
	}
	return true
}

// readUnknownSend counts a community node when its type or name leaves no doubt.
func (n *node) readUnknownSend(fullType string) bool {
	channel, operation := n.namedChannel(), strings.ToLower(n.params.Get("operation").Text())
	if kind := strings.ToLower(fullType); channel == "" && (strings.Contains(kind, "whatsapp") || strings.Contains(kind, "evolution") || strings.Contains(kind, "rapiwa")) {
		channel = journey.WhatsApp
	}
	if channel == "" || !strings.HasPrefix(operation, "send") && (operation != "" || !n.named(sendWords...) && !n.named("sent")) {
		return false
	}
	n.deliver(channel, n.params.Get("to", "number", "phoneNumber", "remoteJid").Text())
	return true
}

var (
	sendWords     = []string{"send", "enviar", "envia", "envio", "disparar"}
	handOverWords = []string{"verification", "verify", "validation", "validate", "data", "event", "crm", "slack", "webhook", "log", "track", "mark", "update"}
)

func (n *node) namedChannel() journey.Channel {
	switch words := textfile.Words(n.name); {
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

func (n *node) deliver(channel journey.Channel, recipient string) {
	if channel == "" {
		n.alertStaff()
		return
	}
	n.role, n.recipient, n.step.Type, n.step.Channel = sends, recipient, journey.Message, channel
	n.step.Template, _ = literal(n.params.Get("template", "templateId"), "")
	for key, value := range n.params.Members() {
		n.addCopy(key, value)
	}
}

// addCopy keeps a field that the recipient will read.
func (n *node) addCopy(key string, value jsondoc.Value) {
	switch key {
	case "from", "fromEmail", "fromName", "sender", "originator", "subject",
		"message", "text", "html", "body", "htmlMessage", "bodyContent", "contentValue", "textContent", "htmlContent", "textBody":
		if text := fixedText(value.Text()); n.role == sends && strings.Trim(text, "… \n") != "" {
			n.step.Content = append(n.step.Content, journey.Text{Field: key, Value: text, Pos: value.Pos()})
		}
	}
}

func (n *node) alertStaff() {
	n.role = alerts
	n.step = journey.Step{ID: n.step.ID, Type: journey.Webhook, Note: n.kind + ", not to the customer", Pos: n.step.Pos}
}

// fixedText returns what a parameter always sends, with … for each part that
// is computed. Without a leading =, n8n sends even {{ }} as it stands.
func fixedText(value string) string {
	rest, computed := strings.CutPrefix(value, "=")
	if !computed {
		return value
	}
	var text strings.Builder
	text.Grow(len(rest))
	for {
		before, inside, found := strings.Cut(rest, "{{")
		if text.WriteString(before); !found {
			return text.String()
		}
		text.WriteString("…")
		_, rest, _ = strings.Cut(inside, "}}")
	}
}
