package rules

import (
	"example.com/lifecycle/pkg/finding"
	"example.com/lifecycle/pkg/i18n"
)

// Unreadable has no check: whoever reads the files reports it.
var Unreadable = Rule{
	ID: "L000", Name: "unreadable-file", Severity: finding.Error, Applies: Always,
	Title: i18n.M("Arquivo ilegível", "Unreadable file"),
	Why: i18n.M(
		"Um arquivo que não pôde ser lido não foi auditado, e nada do que não foi auditado passa. Os outros arquivos são auditados mesmo assim, e o código de saída é 2. Esta regra não pode ser desligada.",
		"A file that could not be read was not audited, and nothing passes unaudited. The other files are still audited, and the exit code is 2. This rule cannot be switched off."),
	Bad: `id: welcome
steps:
  - {id: hello, type: message, channel: email
`,
	Good: `id: welcome
steps:
  - {id: hello, type: message, channel: email}
`,
}
