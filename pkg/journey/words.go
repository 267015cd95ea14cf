package journey

import (
	"slices"
	"strings"

	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/suggest"
	"example.com/lifecycle/pkg/textfile"
	"example.com/lifecycle/pkg/yamldoc"
)

// vocabulary is the words that a key takes.
type vocabulary[W ~string] struct {
	words    []W
	synonyms func(folded string) W
	fallback W    // stands for a word that is not known
	guess    bool // a near miss stands for the word that it is near
	open     bool // other words are for the linter's settings to judge
}

var (
	statuses  = vocabulary[Status]{words: []Status{Active, Draft, Paused, Archived}, synonyms: statusSynonym, fallback: Active}
	stepTypes = vocabulary[StepType]{words: StepTypes, fallback: Opaque, guess: true}
	platforms = vocabulary[Platform]{words: []Platform{Klaviyo, N8n}}
	channels  = vocabulary[Channel]{words: Channels, synonyms: channelSynonym, open: true}
)

func statusSynonym(folded string) Status {
	switch folded {
	case "ativo", "ativa", "live":
		return Active
	case "rascunho":
		return Draft
	case "pausado", "pausada":
		return Paused
	case "arquivado", "arquivada":
		return Archived
	}
	return ""
}

func channelSynonym(folded string) Channel {
	switch bare := Channel(strings.Join(textfile.Words(folded), "")); bare {
	case Email, WhatsApp:
		return bare
	case "inapp":
		return InApp
	}
	return ""
}

// ParseChannel reads a channel as people spell it: "E-mail", "WhatsApp", "in-app".
func ParseChannel(typed string) Channel {
	channel, _ := channels.parse(typed)
	return channel
}

func (v vocabulary[W]) parse(typed string) (word W, known bool) {
	if i := slices.Index(v.words, W(typed)); i >= 0 {
		return v.words[i], true // the constant, so that no copy stays in memory
	}
	folded := textfile.Fold(typed)
	if v.synonyms != nil && v.synonyms(folded) != "" {
		return v.synonyms(folded), true
	}
	return W(folded), slices.Contains(v.words, W(folded))
}

func (v vocabulary[W]) read(r *reader, n *yamldoc.Node) W {
	typed := r.text(n)
	word, known := v.parse(typed)
	if known || v.open || typed == "" {
		return word
	}
	names := make([]string, len(v.words))
	for i, w := range v.words {
		names[i] = string(w)
	}
	word = v.fallback
	fix := i18n.M("Use um destes: %s.", "Use one of: %s.", strings.Join(names, ", "))
	if near, ok := suggest.Nearest(typed, names); ok {
		if fix = i18n.M("Você quis dizer `%s`?", "Did you mean `%s`?", near); v.guess {
			word = W(near)
		}
	}
	detail := i18n.M("`%s` não é um valor conhecido", "`%s` is not a known value", typed)
	if word != "" {
		detail = i18n.M("%s, e conta como `%s`", "%s, and counts as `%s`", detail, string(word))
	}
	r.bad(detail, fix)
	return word
}

func wordKey[T any, W ~string](name, doc string, v vocabulary[W], field func(*T) *W) key[T] {
	described := schema{Description: doc, Enum: anys(v.words)}
	if v.open {
		described = schema{Description: doc, Type: "string", Examples: anys(v.words)}
	}
	return key[T]{
		name, described,
		func(r *reader, into *T, n *yamldoc.Node) { *field(into) = v.read(r, n) },
		func(from *T) any { return writeText(string(*field(from))) },
	}
}
