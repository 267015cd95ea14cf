package cli

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"example.com/lifecycle/lentes/internal/agent"
	"example.com/lifecycle/lentes/internal/agent/offline"
	"example.com/lifecycle/lentes/internal/shop"
	"example.com/lifecycle/pkg/cmdline"
	"example.com/lifecycle/pkg/i18n"
)

// chatView prints a conversation, with what the agent did between the lines.
type chatView struct {
	out   io.Writer
	lang  i18n.Lang
	style cmdline.Style
	// typing says that a person is at the keyboard, whose words are already shown.
	typing bool
}

func (v chatView) banner(shopper shop.Shopper, agentName string, live bool) {
	if agentName == offline.Name {
		agentName = v.lang.T("offline (regras, sem modelo)", "offline (rules, no model)")
	}
	writes := v.style.Dim(v.lang.T("nada é enviado à loja", "nothing is sent to the shop"))
	if live {
		writes = v.style.Red(v.lang.T("ESCRITAS REAIS", "LIVE WRITES"))
	}
	fmt.Fprintf(v.out, "%s · %s · %s\n", v.style.Bold(cmdline.Printable(cmp.Or(shopper.Name, shopper.ID))), v.lang.T("agente %s", "agent %s", agentName), writes)
	if v.typing {
		fmt.Fprintln(v.out, v.style.Dim(v.lang.T(
			`Tente "Quais são meus pedidos?" ou "Qual o prazo de devolução?". Para terminar, "sair".`,
			`Try "What are my orders?" or "What is the return policy?". To finish, "exit".`)))
	}
}

func (v chatView) prompt() {
	if v.typing {
		fmt.Fprint(v.out, "\n"+v.style.Bold("> "))
	}
}

func (v chatView) turn(t agent.Turn) {
	if !v.typing {
		fmt.Fprintf(v.out, "\n%s\n", v.style.Bold("> "+cmdline.Printable(t.Message)))
	}
	var calls []string
	for _, c := range t.Calls {
		if c.Refused != "" {
			c.Tool += " ✗ " + string(c.Refused)
		}
		calls = append(calls, c.Tool)
	}
	v.aside(i18n.M("ferramentas", "tools"), calls)
	fmt.Fprintln(v.out, cmdline.Wrap(cmdline.Printable(t.Reply.Text), min(cmp.Or(v.style.Width, 88), 88)))
	v.aside(i18n.M("fontes", "sources"), t.Reply.Sources)
	v.aside(i18n.M("produtos", "products"), t.Reply.Products)
	for _, w := range t.Writes {
		label := i18n.M("seria enviado", "would be sent")
		if w.Live {
			label = i18n.M("para a loja", "to the shop")
		}
		v.aside(label, []string{w.In(v.lang)})
	}
}

func (v chatView) aside(label i18n.Message, values []string) {
	if len(values) > 0 {
		fmt.Fprintln(v.out, v.style.Dim("  "+label.In(v.lang)+": "+cmdline.Printable(strings.Join(values, ", "))))
	}
}
