package lint

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"path/filepath"
	"strings"

	"example.com/lifecycle/lifecycle-lint/internal/export"
	"example.com/lifecycle/lifecycle-lint/internal/rules"
	"example.com/lifecycle/pkg/finding"
	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/journey"
	"example.com/lifecycle/pkg/textfile"
	"example.com/lifecycle/pkg/yamldoc"
)

// Parse reads UTF-8 text as journey YAML or as an export, whichever its content says.
// The result may share the memory of text, which must not change afterwards.
func Parse(name string, text []byte) (*journey.File, error) {
	start := bytes.TrimLeft(text, " \t\r\n")
	if len(start) == 0 || start[0] != '{' && start[0] != '[' && !strings.EqualFold(filepath.Ext(name), ".json") {
		return journey.Parse(name, text)
	}
	file, err := export.Read(name, text)
	if !errors.Is(err, export.ErrNotExport) {
		return file, err
	}
	// Other JSON often has an id, or more keys than the YAML reader takes.
	lower := bytes.ToLower(text)
	if !bytes.Contains(lower, []byte(`"steps"`)) && !bytes.Contains(lower, []byte(`"audience"`)) && json.Valid(text) {
		return nil, errors.Join(journey.ErrOtherContent, yamldoc.Pos{File: name}.Errorf(
			"este JSON não é uma jornada, nem um fluxo do Klaviyo (entry_action_id) ou do n8n (nodes e connections)",
			"this JSON is not a journey, a Klaviyo flow (entry_action_id) or an n8n workflow (nodes and connections)"))
	}
	return journey.Parse(name, text)
}

// unreadable turns the error of reading a file into its finding.
func unreadable(name string, err error) *finding.Finding {
	pos, cause := finding.Position{File: name}, i18n.Verbatim(err.Error())
	if fault, ok := errors.AsType[*yamldoc.Error](err); ok {
		pos, cause = fault.Pos, fault.Cause
	} else if fault, ok := errors.AsType[*textfile.Error](err); ok {
		pos.Line, cause = fault.Line, fault.Message
	} else if fault, ok := errors.AsType[*fs.PathError](err); ok {
		cause = i18n.Verbatim(fault.Err.Error())
	}
	rule := &rules.Unreadable
	return &finding.Finding{
		RuleID: rule.ID, Severity: rule.Severity, Title: rule.Title,
		Pos:    finding.Position{File: name, Line: max(pos.Line, 1), Column: max(pos.Column, 1)},
		Detail: i18n.M("Nada neste arquivo foi auditado: %s", "Nothing in this file was audited: %s", cause),
		Fix: i18n.M(
			"Corrija o arquivo. Se ele não é uma jornada, ponha-o em `exclude` no `.lifecycle-lint.yaml`.",
			"Mend the file. If it is not a journey, list it under `exclude` in `.lifecycle-lint.yaml`."),
	}
}
