package n8n

import (
	"cmp"
	"slices"
	"strings"

	"example.com/lifecycle/lifecycle-lint/internal/jsondoc"
	"example.com/lifecycle/pkg/journey"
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
	{"invoiceNinja", either("invoice", "quote"), either("email"), journey.Email},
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

// sender returns how a node of a kind sends, or nil when it does something else.
func (n *node) sender(kind string) *sender {
	if !slices.ContainsFunc(senders, func(s sender) bool { return strings.EqualFold(s.kind, kind) }) {
		return nil
	}
	resource, operation := n.params.Get("resource").Text(), n.params.Get("operation").Text()
	unstated := resource == "" && operation == ""
	if unstated && n.params.IsEmpty() && n.namedForReading() {
		return nil // published with its parameters blanked
	}
	// Hand-written nodes lack a resource, or make up an operation. They count as what they were meant to be.
	meant := strings.HasPrefix(operation, "send") || unstated && !n.named("draft", "rascunho") && (n.addressee().Exists() || n.named(sendWords...))
	if kind == "gmail" && n.version < 2 && unstated && !meant && (!n.params.IsEmpty() || n.named("draft", "rascunho")) {
		return nil // Gmail 1 makes a draft by default
	}
	var first *sender
	for i := range senders {
		if s := &senders[i]; strings.EqualFold(s.kind, kind) {
			if slices.Contains(s.resources, resource) && slices.Contains(s.operations, operation) {
				return s
			}
			first = cmp.Or(first, s)
		}
	}
	if meant && resource != "voice" && operation != "sendChatAction" && (!unstated || n.params.IsEmpty() || n.addressee().Exists()) {
		return first
	}
	return nil
}

func (n *node) namedForReading() bool {
	words := n.words()
	return !n.named(sendWords...) && !n.named("in", "started") && // "Check-in", "Get Started"
		hasAny(words[:min(len(words), 1)], "get", "fetch", "check", "read", "search", "retrieve", "mark", "add", "create", "download", "buscar")
}

// addressee returns the parameter that holds the recipient.
func (n *node) addressee() jsondoc.Value {
	to := n.params.Get("sendTo", "toEmail", "toList", "toRecipients", "toAddresses", "to", "receipients", "recipients",
		"recipientPhoneNumber", "userKey", "number", "phoneNumber", "remoteJid")
	if list := to.Items(); len(list) > 0 {
		return list[0]
	}
	return to
}

func (n *node) readSend() bool {
	s := n.sender(n.kind)
	if s == nil {
		return false
	}
	n.awaitsReply = n.params.Get("operation").Text() == "sendAndWait"
	to, channel := n.addressee().Text(), s.channel
	if channel == journey.SMS && (n.params.Get("toWhatsapp").Bool(false) || n.params.Get("resource").Text() == "whatsapp" ||
		strings.Contains(to+n.params.Get("from").Text(), "whatsapp:")) {
		channel = journey.WhatsApp
	}
	n.deliver(channel, to)
	// Telegram is no channel of a journey, but a chat taken from the item is likely the customer's.
	n.mayBeCustomer = strings.Contains(n.params.Get("chatId").Text(), "$json")
	return true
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
	n.role, n.mayBeCustomer = alerts, n.role == sends
	n.step = journey.Step{ID: n.step.ID, Type: journey.Webhook, Note: n.kind + ", not to the customer", Pos: n.step.Pos}
}

// fixedText returns what a parameter always sends, with … for each part that
// is computed. Without a leading =, n8n sends even {{ }} as it stands.
func fixedText(value string) string {
	rest, computed := strings.CutPrefix(value, "=")
	if !computed || !strings.Contains(rest, "{{") {
		return rest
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
