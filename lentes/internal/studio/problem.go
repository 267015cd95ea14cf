package studio

import (
	"errors"
	"net/http"

	"example.com/lifecycle/lentes/internal/agent"
	"example.com/lifecycle/lentes/internal/knowledge"
	"example.com/lifecycle/lentes/internal/quota"
	"example.com/lifecycle/lentes/internal/runs"
	"example.com/lifecycle/lentes/internal/shop"
	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/llm"
)

// problem is an error that a visitor may read.
type problem struct {
	status int
	i18n.Message
}

var (
	errSignIn   = problem{http.StatusUnauthorized, i18n.M("Isto exige o token de administração.", "This needs the admin token.")}
	errNotFound = problem{http.StatusNotFound, i18n.M("Não há nada neste endereço.", "There is nothing at this address.")}
	errInternal = problem{http.StatusInternalServerError, i18n.M("Algo falhou. A causa está no log do servidor.", "Something failed. The cause is in the server's log.")}
)

// badInput shows an admin why what they sent was refused.
func badInput(err error) error {
	return problem{http.StatusBadRequest, i18n.M("Não foi aceito: %v", "Not accepted: %v", err)}
}

func explain(err error) problem {
	if known, ok := errors.AsType[problem](err); ok {
		return known
	}
	if errors.Is(err, knowledge.ErrIDTaken) {
		return explain(badInput(err))
	}
	if exceeded, ok := errors.AsType[*quota.Exceeded](err); ok {
		return problem{http.StatusTooManyRequests, i18n.M("Tente mais tarde: %s.", "Try later: %s.", exceeded.Message)}
	}
	_, fromModel := errors.AsType[*llm.Error](err)
	switch {
	case errors.Is(err, llm.ErrBudget):
		return problem{http.StatusTooManyRequests, i18n.M("O teto de gastos de hoje foi atingido.", "Today's spend cap has been reached.")}
	case fromModel:
		return problem{http.StatusBadGateway, i18n.M("O modelo não respondeu.", "The model did not answer.")}
	case errors.Is(err, agent.ErrBadMessage):
		return problem{http.StatusBadRequest, i18n.M("Escreva de 1 a %d caracteres.", "Write 1 to %d characters.", agent.MaxMessage)}
	case errors.Is(err, agent.ErrChatBusy), errors.Is(err, agent.ErrChatFull):
		return problem{http.StatusConflict, i18n.M("Esta conversa não aceita a mensagem. Comece outra.", "This chat cannot take the message. Start another.")}
	case errors.Is(err, shop.ErrNoShopper):
		return problem{http.StatusNotFound, i18n.M("A loja não conhece este cliente.", "The shop does not know this shopper.")}
	case errors.Is(err, agent.ErrNoChat), errors.Is(err, knowledge.ErrNoSource), errors.Is(err, runs.ErrNotFound):
		return errNotFound
	}
	return errInternal
}

func (v *visit) fail(err error) {
	p := explain(err)
	text := p.In(v.Lang)
	if p.status >= http.StatusInternalServerError {
		v.studio.Log.Printf("%s %q: %v", v.Method, v.URL.Path, err)
		if v.Admin { // a cause may name hosts and files
			text += " (" + err.Error() + ")"
		}
	}
	page, data := "problem", text
	if p.status == http.StatusUnauthorized && v.Method == http.MethodGet {
		page, data = "signin", v.URL.RequestURI()
	}
	if v.scripted() || v.showAs(p.status, page, data) != nil {
		http.Error(v.w, text, p.status)
	}
}
