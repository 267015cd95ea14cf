package rules

import (
	"strings"
	"time"

	"example.com/lifecycle/pkg/finding"
	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/journey"
)

var badSendTime = Rule{
	ID: "L022", Name: "bad-send-time", Severity: finding.Warning, Applies: Active,
	Title: i18n.M("Horário fixo de envio ruim", "Bad fixed send time"),
	Why: i18n.M(
		"Um horário fixo de madrugada acorda a pessoa ou enterra a mensagem; um que segue o relógio da empresa faz o mesmo com quem mora em outro fuso. "+
			"O silêncio vai das 21:00 às 08:00 para SMS, push e WhatsApp, e das 22:00 às 06:00 para e-mail. No n8n, um agendamento diário sem hora dispara à meia-noite.",
		"A fixed time at night wakes the person or buries the message; one that follows the company's clock does the same to whoever lives in another zone. "+
			"Quiet hours run from 21:00 to 08:00 for SMS, push and WhatsApp, and from 22:00 to 06:00 for e-mail. In n8n a daily schedule with no hour fires at midnight."),
	Bad: `id: offer
steps:
  - {id: wait, type: delay, days: 1, at: "03:00", timezone: recipient}
  - {id: offer, type: message, channel: sms}
`,
	Good: `id: offer
steps:
  - {id: wait, type: delay, days: 1, at: "10:00", timezone: recipient}
  - {id: offer, type: message, channel: sms}
`,
	Check: checkSendTimes,
}

func checkSendTimes(p *Pass) {
	var atNight, oneZone []timedSend
	for _, send := range timedSends(p) {
		if send.isQuiet(p.Journey) {
			atNight = append(atNight, send)
		} else if zone := send.clock.Timezone; zone != "" && !strings.EqualFold(zone, journey.RecipientTimezone) {
			oneZone = append(oneZone, send)
		}
	}
	for len(atNight) > 0 {
		first, rest := atNight[0], atNight[:0]
		var messages []*journey.Step
		for _, send := range atNight {
			if send.at.Equal(first.at) {
				messages = append(messages, send.message)
			} else {
				rest = append(rest, send)
			}
		}
		atNight = rest
		p.Report(Defect{
			Step:   first.clock,
			Detail: i18n.M("Às %s, no horário de silêncio, a pessoa recebe %s.", "At %s, in quiet hours, a person gets %s.", first.at.Format("15:04"), labels(messages)),
			Fix:    i18n.M("Escolha um horário entre 08:00 e 21:00.", "Pick a time between 08:00 and 21:00."),
		})
	}
	if len(oneZone) > 0 {
		first := oneZone[0]
		p.Report(Defect{
			Step: first.clock,
			Detail: i18n.M(
				"%s sai às %s de %s, seja qual for a hora para quem recebe.", "%s goes out at %s %s time, whatever the hour is for the recipient.",
				label(first.message), first.at.Format("15:04"), first.clock.Timezone),
			Fix: i18n.M("Use o fuso do destinatário em todas as esperas com horário.", "Use the recipient's time zone in every delay that has a time."),
		})
	}
}

// timedSend is a message that goes out at a known time of day.
type timedSend struct {
	message, clock *journey.Step // the clock is the step that states the time
	at             time.Time
}

// timedSends follows each stated time of day to the messages that come before the next long delay.
func timedSends(p *Pass) []timedSend {
	var (
		sends []timedSend
		seen  map[*journey.Step]bool
	)
	var walk func(v int, send timedSend)
	walk = func(v int, send timedSend) {
		switch step := p.Flow.Nodes[v].Step; {
		case step == nil:
		case seen[step], step != send.clock && (step.At != "" || step.Until != "" || step.Wait >= journey.Day):
			return
		default:
			if seen[step] = true; step != send.clock {
				send.at = send.at.Add(step.Wait)
			}
			if send.message = step; step.Type == journey.Message && goesOut(p.Journey, step) {
				sends = append(sends, send)
			}
		}
		for _, next := range p.Flow.Nodes[v].Next {
			if p.Flow.Nodes[next].Step != nil || next > v {
				walk(next, send)
			}
		}
	}
	for v, node := range p.Flow.Nodes {
		if node.Step == nil || node.Step.At == "" {
			continue
		}
		for _, layout := range []string{"15:04", "15:04:05", "15h04", "15h", "15", "3:04pm", "3pm"} {
			if at, err := time.Parse(layout, strings.ToLower(strings.ReplaceAll(node.Step.At, " ", ""))); err == nil {
				if seen == nil {
					seen = map[*journey.Step]bool{}
				}
				walk(v, timedSend{clock: node.Step, at: at})
				break
			}
		}
	}
	return sends
}

func (s timedSend) isQuiet(j *journey.Journey) bool {
	hour, channel := s.at.Hour(), s.message.Channel
	switch {
	// Of an export's messages, only an SMS is known to be held until morning.
	case s.message.RespectsQuietHours && (channel == journey.SMS || j.ImportedFrom != journey.Klaviyo):
		return false
	case channel.Intrusive():
		return hour >= 21 || hour < 8
	}
	return channel == journey.Email && (hour >= 22 || hour < 6)
}
