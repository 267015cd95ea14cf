package main

import (
	"path/filepath"
	"strings"
	"testing"

	"example.com/lifecycle/pkg/doctest"
	"example.com/lifecycle/pkg/llm"
	"example.com/lifecycle/pkg/llm/llmtest"
	"example.com/lifecycle/pkg/testenv"
)

// The pages on the whole suite run here too, since their story turns on this tool.
func TestDocs(t *testing.T) {
	doctest.Run(t, doctest.Params{
		Pages: []string{"../README.md", "README.md", "docs/*.md"},
		Tools: []string{"segment-brief", "lifecycle-lint", "lentes"},
		Setup: func(t *testing.T, page, _ string) []string {
			switch filepath.Base(page) {
			case "ask.md":
				return llmtest.New(t, llmtest.Always(llmtest.Text("Uma resposta roteirizada."))).Env()
			case "walkthrough.md":
				testenv.Program(t, "jq")
				return llmtest.New(t, scriptedLenses).Env()
			}
			return nil
		},
	})
}

// scriptedLenses answers the walk-through's two lenses. The page elides these answers.
func scriptedLenses(request llm.Request) llmtest.Reply {
	switch prompt := llmtest.Last(request); {
	case request.Params.JSON:
		return llmtest.Text(`{"motivo": "roteirizado", "passa": true}`)
	case strings.Contains(prompt, `"canal" = 'afiliados'`):
		return llmtest.Text("nome: afiliados_mensal_sem_aulas\nmotivo: roteirizado")
	}
	const variation = " assunto: Roteirizado\n   corpo: Roteirizado.\n   hipótese: uma frase roteirizada para o teste\n"
	return llmtest.Text("1." + variation + "2." + variation + "3." + variation)
}
