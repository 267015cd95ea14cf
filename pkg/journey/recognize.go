package journey

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"example.com/lifecycle/pkg/suggest"
	"example.com/lifecycle/pkg/textfile"
	"example.com/lifecycle/pkg/yamldoc"
)

// ErrOtherContent comes with the error for a sound file that is about something else.
var ErrOtherContent = errors.New("not a journey")

// isJourney asks for a key that other YAML files, which also have names and versions, do not.
func isJourney(n *yamldoc.Node) bool {
	return slices.ContainsFunc(n.Pairs, func(p yamldoc.Pair) bool {
		switch strings.ToLower(p.Key) {
		case "id", "steps", "audience", "entry", "exit", "holdout", "success_metric":
			return true
		}
		return false
	})
}

// notAJourney is the error for n, one of a file's documents or items. It
// is ErrOtherContent only when nothing in the file suggests that a journey was meant.
func notAJourney(n *yamldoc.Node, all []*yamldoc.Node) error {
	for _, pair := range n.Pairs {
		if wrapsJourney(pair) {
			return pair.Pos.Errorf(
				"há uma jornada sob `%s`; ponha suas chaves no topo do arquivo, ou liste-a sob `journeys`",
				"there is a journey under `%s`; put its keys at the top of the file, or list it under `journeys`", pair.Key)
		}
	}
	err := n.Pos.Errorf(
		"isto não é uma jornada: esperava chaves como id, audience e steps",
		"this is not a journey: expected keys such as id, audience and steps")
	if slices.ContainsFunc(all, func(n *yamldoc.Node) bool { return isJourney(n) || isGarbled(n) }) {
		return err
	}
	return errors.Join(err, ErrOtherContent)
}

// wrapsJourney sees a journey, a list of them or a mapping of them under a key.
// One that lies deeper is only being quoted, as in the record of a run.
func wrapsJourney(p yamldoc.Pair) bool {
	return slices.ContainsFunc(p.Value.List(), hasJourneyParts) ||
		slices.ContainsFunc(p.Value.Pairs, func(inner yamldoc.Pair) bool { return hasJourneyParts(inner.Value) })
}

// isGarbled sees a journey that was cut short, or whose keys are misspelt or translated.
func isGarbled(n *yamldoc.Node) bool {
	if n.Kind != yamldoc.Map { // `id:welcome`, with no space, is one text
		return true
	}
	return hasJourneyParts(n) || slices.ContainsFunc(n.Pairs, func(p yamldoc.Pair) bool {
		key := textfile.Fold(p.Key)
		if p.Value.Kind == yamldoc.Scalar {
			_, known := statuses.parse(p.Value.Text)
			return known && key == "status"
		}
		_, near := suggest.Nearest(key, []string{"audience", "journey", "jornada"})
		return near && len(key) > len("audio") || slices.Contains([]string{"step", "stpes", "setps", "passos", "etapas", "publico"}, key)
	})
}

// hasJourneyParts reports whether a mapping holds an audience or, under any key, steps.
func hasJourneyParts(n *yamldoc.Node) bool {
	audience := n.Get("audience")
	return audience.Get("segment") != nil || audience.Get("filters") != nil || audience.Get("suppression") != nil ||
		slices.ContainsFunc(n.Pairs, listsSteps)
}

func listsSteps(p yamldoc.Pair) bool {
	return slices.ContainsFunc(p.Value.Items, func(item *yamldoc.Node) bool {
		kind, _ := cmp.Or(item.Get("type"), item.Get("tipo")).Str() // what is no text is no type
		return slices.Contains([]string{"message", "mensagem", "delay", "espera"}, textfile.Fold(kind))
	})
}

// strayedSteps sees steps under a key that the format lacks.
func strayedSteps(p yamldoc.Pair) bool {
	return journeyKeys().index(strings.ToLower(p.Key)) < 0 && !p.Extension() && listsSteps(p)
}
