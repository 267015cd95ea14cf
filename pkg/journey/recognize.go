package journey

import (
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
		if inner := pair.Value.List(); slices.ContainsFunc(inner, isJourney) && holdsPartOfJourney(pair.Value) {
			return pair.Pos.Errorf(
				"há uma jornada sob `%s`; ponha suas chaves no topo do arquivo, ou liste-a sob `journeys`",
				"there is a journey under `%s`; put its keys at the top of the file, or list it under `journeys`", pair.Key)
		}
	}
	err := n.Pos.Errorf(
		"isto não é uma jornada: esperava chaves como id, audience e steps",
		"this is not a journey: expected keys such as id, audience and steps")
	if slices.ContainsFunc(all, func(n *yamldoc.Node) bool { return isJourney(n) || startsLikeJourney(n) || holdsPartOfJourney(n) }) {
		return err
	}
	return errors.Join(err, ErrOtherContent)
}

// startsLikeJourney sees a journey that was cut short, or whose top keys are misspelt or translated.
func startsLikeJourney(n *yamldoc.Node) bool {
	if n.Kind != yamldoc.Map { // `id:welcome`, with no space, is one text
		return true
	}
	return slices.ContainsFunc(n.Pairs, func(p yamldoc.Pair) bool {
		key := textfile.Fold(p.Key)
		if _, known := statuses.parse(p.Value.Text); known && key == "status" {
			return true
		}
		_, near := suggest.Nearest(key, []string{"audience", "journey", "journeys", "jornada", "jornadas", "success_metric"})
		return near && len(key) > len("audio") || slices.Contains([]string{"step", "stpes", "setps", "passos", "etapas", "publico"}, key)
	})
}

// strayedSteps sees a list of steps under a key that the format lacks.
func strayedSteps(p yamldoc.Pair) bool {
	return journeyKeys().index(strings.ToLower(p.Key)) < 0 && !p.Extension() && slices.ContainsFunc(p.Value.Items, func(item *yamldoc.Node) bool {
		return item.Get("channel") != nil || item.Get("canal") != nil
	})
}

// holdsPartOfJourney looks at any depth for what only a journey says.
func holdsPartOfJourney(n *yamldoc.Node) bool {
	return slices.ContainsFunc(n.Items, holdsPartOfJourney) || slices.ContainsFunc(n.Pairs, func(p yamldoc.Pair) bool {
		switch textfile.Fold(p.Key) {
		case "success_metric", "respects_quiet_hours", "reentry", "estimated_size", "after_days":
			return true
		case "audience", "audiencia":
			if p.Value.Get("segment") != nil || p.Value.Get("filters") != nil || p.Value.Get("suppression") != nil {
				return true
			}
		case "channel", "canal":
			if _, known := channels.parse(p.Value.Text); known {
				return true
			}
		case "type", "tipo":
			if slices.Contains([]string{"message", "mensagem", "delay", "espera"}, textfile.Fold(p.Value.Text)) {
				return true
			}
		}
		return holdsPartOfJourney(p.Value)
	})
}
