package main

import (
	"strings"
	"testing"

	"example.com/lifecycle/pkg/llm"
	"example.com/lifecycle/pkg/llm/llmtest"
)

// lensPage serves scripted answers, which the pages elide.
func lensPage(t *testing.T, _ string) []string {
	return llmtest.New(t, func(request llm.Request) llmtest.Reply {
		switch {
		case request.Params.JSON:
			return llmtest.Text(`{"motivo": "roteirizado", "passa": true}`)
		case strings.Contains(llmtest.Last(request), "snake_case"):
			return llmtest.Text("nome: sem_pedido_120d\nmotivo: roteirizado")
		}
		return llmtest.Text("Um assunto roteirizado")
	}).Env()
}
