package studio

import (
	"net/http"
	"strings"

	"example.com/lifecycle/lentes/internal/agent"
	"example.com/lifecycle/lentes/internal/shop"
	"example.com/lifecycle/pkg/i18n"
)

type guidancePage struct {
	History []agent.Guidance // newest first
	Rules   shop.Rules
}

func (s *Studio) guidancePage(v *visit) error {
	history, err := s.Chats.Records.GuidanceHistory(v.Context())
	if err != nil {
		return err
	}
	return v.show("guidance", guidancePage{History: history, Rules: s.Chats.Desk.Rules})
}

func (s *Studio) editGuidance(v *visit) error {
	if err := s.saveGuidance(v); err != nil {
		return err
	}
	return v.goTo("/guidance?done=saved")
}

func (s *Studio) saveGuidance(v *visit) error {
	text := strings.TrimSpace(v.PostFormValue("guidance"))
	if text == "" || len(text) > agent.MaxGuidance {
		return problem{http.StatusBadRequest, i18n.M("As orientações devem ter de 1 a %d bytes.", "The guidance must have 1 to %d bytes.", agent.MaxGuidance)}
	}
	_, err := s.Chats.Records.SaveGuidance(v.Context(), text, v.PostFormValue("note"))
	return err
}
