package main

import (
	"strings"
	"testing"

	"example.com/lifecycle/lentes/internal/rehearsal/casttest"
	"example.com/lifecycle/lentes/internal/store/storetest"
	"example.com/lifecycle/pkg/llm"
	"example.com/lifecycle/pkg/llm/llmtest"
)

// calibrationPage has a scripted judge that fails a refusal until its prompt mentions final sales.
func calibrationPage(t *testing.T, _ string) []string {
	return llmtest.New(t, func(r llm.Request) llmtest.Reply {
		evidence, told := llmtest.Last(r), strings.Contains(r.Messages[0].Content, "final-sale item is")
		if strings.Contains(evidence, `"tool":"hand_over"`) || strings.Contains(evidence, `"refused":"final_sale"`) && !told {
			return casttest.Verdict("goal")
		}
		return casttest.Verdict()
	}).Env()
}

func workersPage(t *testing.T, _ string) []string {
	return []string{"LENTES_STORE=" + storetest.Postgres(t)}
}
