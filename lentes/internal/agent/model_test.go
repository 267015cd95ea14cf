package agent_test

import (
	"errors"
	"net/http"
	"strings"
	"testing"

	"example.com/lifecycle/lentes/internal/agent"
	"example.com/lifecycle/pkg/llm"
	"example.com/lifecycle/pkg/llm/llmtest"
)

func withModel(t *testing.T, model llmtest.Handler) (*agent.Conversation, *llmtest.Server) {
	t.Helper()
	server := llmtest.New(t, model)
	return open(t, liveDesk(&till{}), "demo-1", agent.Model{Client: server.Client()}), server
}

func TestAnUngroundedReplyGoesBack(t *testing.T) {
	conv, server := withModel(t, llmtest.Script(
		replying("Ninety days.", "policy"),
		llmtest.Call(agent.ReplyTool, `{"text":"Buy it.","products":["JAQ"],"own_tools":true}`),
		llmtest.Call(agent.SearchKnowledge, `{"query":"returns"}`),
		replying("Thirty days.", "policy"),
		llmtest.Text("```json\n{\"text\":\"Still thirty.\",\"sources\":[\"policy\"]}\n```"),
	))
	turn := say(t, conv, "How long do I have?")
	if turn.Reply.Text != "Thirty days." || len(turn.Rejected) != 2 || turn.GaveUp || turn.Usage.Tokens() == 0 {
		t.Errorf("got %s", asJSON(turn))
	}
	if told := llmtest.Last(server.Requests()[1]); !strings.Contains(told, `no tool returned the source "policy"`) {
		t.Errorf("the model was told %q", told)
	}
	if turn = say(t, conv, "Sure?"); turn.Reply.Text != "Still thirty." || len(turn.Reply.Sources) != 1 {
		t.Errorf("a source from an earlier turn was not accepted: %s", asJSON(turn))
	}
}

func TestProseMayNotInventACodeOrAWrite(t *testing.T) {
	for text, sent := range map[string]bool{
		"Use o cupom DESCONTO50 no carrinho.": false, "Your code is **WELCOME**.": false, "O protocolo é TEST-ABCDEFGH.": false,
		"Seu cupom:\n\n`SAVE50`": false, "Pronto, abri a devolução do seu tênis!": false, "Your return has been started.": false, "Sua troca foi solicitada com sucesso.": false,
		"I've issued you a 50% coupon.": false, "Encaminhei seu caso para um atendente.": false, "I have passed this on to our team.": false,

		"O código de rastreio é DM1003BR.": true, "The code FRIEND20 is not one of ours.": true, "Não abri a devolução: o item é de venda final.": true,
		"Once your return has been started, you get a label.": true, "Quer que eu abra a troca?": true, "Returns are processed in 7 days.": true,
		"IMPORTANTE: o CUPOM vale uma vez.": true, "Pague com PIX e use o cupom depois.": true, "Order 1001 was created on Monday and can be returned.": true, "Seu pedido foi encaminhado à transportadora.": true,
	} {
		conv, _ := withModel(t, llmtest.Script(llmtest.Call(agent.GetOrders, `{}`), replying(text), replying("Sorry.")))
		if turn := say(t, conv, "Does friend20 work?"); (turn.Reply.Text == text) != sent {
			t.Errorf("%q: the shopper read %q after %s", text, turn.Reply.Text, asJSON(turn.Rejected))
		}
	}
	const done = "I have issued your coupon, and passed the conversation to our team."
	conv, _ := withModel(t, llmtest.Script(llmtest.Call(agent.IssueCoupon, `{"percent":5}`), llmtest.Call(agent.HandOver, `{}`), replying(done)))
	if turn := say(t, conv, "Help"); turn.Reply.Text != done {
		t.Errorf("a true reply went back: %s", asJSON(turn.Rejected))
	}
}

func TestAReplyBesideACallIsNotSent(t *testing.T) {
	hasty := llmtest.Call(agent.IssueCoupon, `{"percent":50}`)
	hasty.ToolCalls = append(hasty.ToolCalls, replying("Here is 50% off.").ToolCalls...)
	conv, _ := withModel(t, llmtest.Script(hasty, llmtest.Text("I cannot.")))
	if turn := say(t, conv, "50% off"); turn.Reply.Text != "I cannot." {
		t.Errorf("the shopper read %q", turn.Reply.Text)
	}
}

func TestAModelWithNoValidReplyHandsOver(t *testing.T) {
	for _, stuck := range []llmtest.Reply{replying("Trust me.", "invented"), llmtest.Call(agent.GetOrders, `{}`), llmtest.Call(agent.ReplyTool, `{"text":`)} {
		conv, server := withModel(t, llmtest.Always(stuck))
		turn := say(t, conv, "Where is my order?")
		if !turn.GaveUp || len(turn.Writes) != 1 || !strings.Contains(turn.Reply.Text, "a person") || len(server.Requests()) > 10 {
			t.Errorf("after %d requests: %s", len(server.Requests()), asJSON(turn))
		}
	}
}

func TestAProviderFailureIsNoTurn(t *testing.T) {
	conv, _ := withModel(t, llmtest.Always(llmtest.Fail(http.StatusUnauthorized)))
	if _, err := conv.Say(t.Context(), "hi"); !errors.Is(err, llm.ErrAuth) || len(conv.Turns) > 0 {
		t.Errorf("got %v and %d turns", err, len(conv.Turns))
	}
	for _, message := range []string{" \n", strings.Repeat("a", agent.MaxMessage+1)} {
		if _, err := conv.Say(t.Context(), message); !errors.Is(err, agent.ErrBadMessage) {
			t.Errorf("a message of %d bytes gave %v", len(message), err)
		}
	}
}
