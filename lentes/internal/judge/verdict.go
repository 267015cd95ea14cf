package judge

import (
	"encoding/json"
	"slices"
	"strings"

	"example.com/lifecycle/lentes/internal/check"
	"example.com/lifecycle/pkg/i18n"
)

// Verdict is a judge's decision on one criterion.
type Verdict struct {
	Reason string `json:"motivo"`
	Pass   bool   `json:"passa"`
}

// Read takes a reply that is {"motivo": "…", "passa": true} and nothing more,
// bar a code fence. It never picks a verdict out of other text, which may be
// quoting the graded answer. Its errors are i18n.Messages.
func Read(reply string) (Verdict, error) {
	body, _ := check.Unfence(reply)
	return readVerdict(body)
}

// ReadEach is Read for an object with one verdict under each criterion's name.
// The verdicts come in the order of criteria.
func ReadEach(reply string, criteria []string) ([]Verdict, error) {
	body, _ := check.Unfence(reply)
	values, err := exactly(body, criteria)
	if err != nil {
		return nil, err
	}
	verdicts := make([]Verdict, len(criteria))
	for i, value := range values {
		if verdicts[i], err = readVerdict(string(value)); err != nil {
			return nil, i18n.M("%s: %s", "%s: %s", criteria[i], err)
		}
	}
	return verdicts, nil
}

func readVerdict(text string) (Verdict, error) {
	values, err := exactly(text, []string{"motivo", "passa"})
	if err != nil {
		return Verdict{}, err
	}
	var verdict Verdict
	if json.Unmarshal(values[0], &verdict.Reason) != nil || strings.TrimSpace(verdict.Reason) == "" {
		return Verdict{}, i18n.M(`"motivo" está vazio ou não é texto`, `"motivo" is blank or not text`)
	}
	decision := string(values[1])
	if decision != "true" && decision != "false" {
		return Verdict{}, i18n.M(`"passa" não é true nem false`, `"passa" is neither true nor false`)
	}
	verdict.Pass = decision == "true"
	return verdict, nil
}

// exactly reads an object that has each key once and no other. Unmarshal would
// let a second "passa" overrule the first.
func exactly(text string, keys []string) ([]json.RawMessage, error) {
	if !strings.HasPrefix(text, "{") || !json.Valid([]byte(text)) {
		return nil, i18n.M("a resposta não é um único objeto JSON", "the reply is not a single JSON object")
	}
	values := make([]json.RawMessage, len(keys))
	decoder := json.NewDecoder(strings.NewReader(text))
	_, _ = decoder.Token() // the text is valid, so nothing below can fail
	for decoder.More() {
		token, _ := decoder.Token()
		key, _ := token.(string)
		at := slices.Index(keys, key)
		if at < 0 || values[at] != nil {
			return nil, i18n.M("a chave %q é repetida ou inesperada", "the key %q is repeated or unexpected", check.Excerpt(key))
		}
		_ = decoder.Decode(&values[at])
	}
	if at := slices.IndexFunc(values, func(v json.RawMessage) bool { return v == nil }); at >= 0 {
		return nil, i18n.M("falta a chave %q", "the key %q is missing", keys[at])
	}
	return values, nil
}
