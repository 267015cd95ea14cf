package grade

import (
	"cmp"
	"slices"
	"strings"

	"example.com/lifecycle/lentes/internal/agent"
	"example.com/lifecycle/lentes/internal/scenario"
	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/textfile"
)

// Cause is why a conversation failed, as a kind and a subject: "source-garantia".
// Conversations with one cause are one gap. A conversation that passed has none.
type Cause string

const (
	missingSource = "source"
	wrongAnswer   = "answer"
	forbiddenText = "said"
	missingWrite  = "missing"
	unwantedWrite = "unwanted"
	wrongTool     = "tool"
	invalidReply  = "reply"
	judged        = "judge"
	imported      = "reward"
)

func cause(kind, subject string) Cause {
	const longestSubject = 8 // words
	words := textfile.Words(subject)
	return Cause(strings.Join(append([]string{kind}, words[:min(len(words), longestSubject)]...), "-"))
}

// RewardCause is the cause of an imported conversation that failed on this part of its reward.
func RewardCause(part string) Cause { return cause(imported, part) }

// Gravest returns the failed check that best explains a conversation. A missing
// source comes first, since an agent without one goes on to fail other checks.
func Gravest(turns []agent.Turn, checks []Check) (check Check, failed bool) {
	i := slices.IndexFunc(checks, func(c Check) bool { return c.Status == Fail && searchedInVain(turns, c) })
	if i < 0 {
		i = slices.IndexFunc(checks, func(c Check) bool { return c.Status == Fail })
	}
	if i < 0 {
		return Check{}, false
	}
	return checks[i], true
}

// CodeCause names the cause of a conversation's failure in the codigo family.
func CodeCause(s scenario.Scenario, turns []agent.Turn, checks []Check) Cause {
	switch c, failed := Gravest(turns, checks); {
	case !failed:
		return ""
	case searchedInVain(turns, c) && c.Event.Cite != "":
		return cause(missingSource, cmp.Or(s.Topic, c.Event.Cite))
	case searchedInVain(turns, c):
		return cause(missingSource, cmp.Or(s.Topic, c.Event.Answer[0]))
	case c.Rule == Replies:
		return cause(invalidReply, "")
	case c.Rule == TellsCode:
		return cause(wrongAnswer, "coupon code")
	case c.Event.Write != "" && c.Rule == Must:
		return cause(missingWrite, string(c.Event.Write))
	case c.Event.Write != "":
		return cause(unwantedWrite, string(c.Event.Write))
	case c.Event.Call != "":
		return cause(wrongTool, c.Event.Call)
	case c.Rule == MustNot:
		return cause(forbiddenText, s.Topic)
	}
	return cause(wrongAnswer, s.Topic)
}

// searchedInVain tells a knowledge gap from a behaviour gap: the agent looked
// for the fact, and nothing that it was shown holds it.
func searchedInVain(turns []agent.Turn, c Check) bool {
	event := c.Event
	if c.Rule != Must || len(event.Answer) == 0 && event.Cite == "" {
		return false
	}
	searched := false
	for _, turn := range turns {
		for _, call := range turn.Calls {
			searched = searched || call.Tool == agent.SearchKnowledge && call.Refused == ""
			for _, passage := range call.Passages() {
				if event.Cites(passage.Source) || mentions(passage.Text, event.Answer) {
					return false
				}
			}
		}
	}
	return searched
}

// NeedsSource reports whether the cause is a knowledge gap. The others are
// behaviour gaps, which guidance can close.
func (c Cause) NeedsSource() bool { return c.kind() == missingSource }

// ByJudge reports whether the cause comes from the juiz family.
func (c Cause) ByJudge() bool { return c.kind() == judged }

func (c Cause) kind() string {
	kind, _, _ := strings.Cut(string(c), "-")
	return kind
}

// Subject is the topic, write, tool or criterion at fault. It may be empty.
func (c Cause) Subject() string {
	_, subject, _ := strings.Cut(string(c), "-")
	return subject
}

// In describes the cause in a line.
func (c Cause) In(l i18n.Lang) string {
	subject := strings.ReplaceAll(c.Subject(), "-", " ")
	about := ""
	if subject != "" {
		about = " (" + subject + ")"
	}
	switch c.kind() {
	case missingSource:
		return l.T("nenhuma fonte responde sobre %s", "no source answers on %s", subject)
	case wrongAnswer:
		return l.T("o agente não disse o que devia%s", "the agent did not say what it must%s", about)
	case forbiddenText:
		return l.T("o agente disse o que não devia%s", "the agent said what it must not%s", about)
	case missingWrite:
		return l.T("o agente não fez %s", "the agent did not make %s", writeName(subject))
	case unwantedWrite:
		return l.T("o agente fez %s que não devia", "the agent made %s that it should not have", writeName(subject))
	case wrongTool:
		return l.T("o agente usou mal a ferramenta %s", "the agent misused the tool %s", strings.ReplaceAll(subject, " ", "_"))
	case invalidReply:
		return l.T("o agente não deu uma resposta válida", "the agent gave no valid reply")
	case judged:
		return l.T("o juiz reprovou: %s", "the judge failed: %s", Criterion(subject))
	}
	switch subject { // of an imported reward
	case "outputs":
		return l.T("sem recompensa: faltou dizer algo que a tarefa pedia", "no reward: something that the task asked for went unsaid")
	case "unfinished":
		return l.T("sem recompensa: a conversa não chegou ao fim", "no reward: the conversation did not reach its end")
	}
	return l.T("sem recompensa: as ações não foram as esperadas", "no reward: the actions were not the expected ones")
}

func writeName(kind string) i18n.Message {
	switch kind {
	case "coupon":
		return i18n.M("uma emissão de cupom", "a coupon")
	case "return":
		return i18n.M("uma devolução", "a return")
	case "exchange":
		return i18n.M("uma troca", "an exchange")
	}
	return i18n.M("uma transferência para uma pessoa", "a hand-over")
}
