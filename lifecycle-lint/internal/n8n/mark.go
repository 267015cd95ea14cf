package n8n

import (
	"slices"
	"strings"

	"example.com/lifecycle/pkg/journey"
)

// mark is something true of a node because of what precedes it on some path.
type mark uint8

const (
	afterWait mark = 1 << iota
	anyHour        // reached at an hour that neither the person nor the author chose
	hourGated      // behind a test of the hour
	scheduled      // reached at a schedule's time of day
	freshData      // holds what was read since the last wait
	peopled        // holds a person: one who set off the trigger, or whom a query found
	scripted       // has been through the workflow's own code, or a model
)

// spread marks what follows n. It goes on past a node when visit says so.
func (n *node) spread(m mark, visit func(*node) bool) {
	for _, targets := range n.outputs {
		for _, to := range targets {
			if to.marks&m == 0 {
				if to.marks |= m; visit(to) {
					to.spread(m, visit)
				}
			}
		}
	}
}

func always(*node) bool { return true }

func (n *node) isLongWait() bool { return n.role == waits && !n.isBrief() }

func (n *node) isSchedule() bool {
	return n.kind == "scheduleTrigger" || n.kind == "cron" || n.kind == "interval"
}

func (n *node) isManual() bool { return n.kind == "manualTrigger" || n.kind == "start" }

// markData notes where items come from.
func (w *workflow) markData(entries []*node) {
	for _, n := range w.reached {
		if n.role != passes || n.isScript() || slices.Contains(entries, n) && !n.isSchedule() && !n.isManual() {
			n.marks |= peopled
			n.spread(peopled, always)
		}
		if n.isScript() || n.isModel {
			n.spread(scripted, always)
		}
	}
}

// markClock works out when each message goes. n8n has no quiet hours, so one
// respects them when it answers what the person just did, runs on a daytime
// schedule, or stands behind a test of the hour.
func (w *workflow) markClock(entries []*node) {
	for _, entry := range entries {
		if !entry.isSchedule() {
			continue
		}
		clock := entry.clock()
		if clock == "" {
			entry.spread(anyHour, always)
			continue
		}
		entry.spread(scheduled, func(n *node) bool {
			if n.role == sends {
				n.step.At = clock
			}
			return !n.isLongWait()
		})
	}
	for _, n := range w.reached {
		switch {
		case (n.role == splits || n.role == waits) && n.testsHour():
			n.spread(hourGated, func(n *node) bool { return !n.isLongWait() })
		case n.isLongWait():
			n.spread(anyHour, always)
		}
	}
	for _, n := range w.reached {
		if n.role == sends && n.step.Channel.Intrusive() {
			daytime := n.step.At == "" || n.step.At >= "08:00" && n.step.At < "21:00"
			n.step.RespectsQuietHours = n.marks&hourGated != 0 || n.marks&anyHour == 0 && daytime
		}
	}
}

func (n *node) testsHour() bool {
	return n.named("hour") && n.named("business", "working", "office", "quiet", "sending") ||
		n.named("horario") && n.named("comercial") || containsAny(n.params.Raw(), "now.hour", "getHours")
}

// markPurchaseChecks finds the tests that can notice a purchase. An item keeps
// the data it had when it entered, so only a test of what was read again after
// a wait can.
func (w *workflow) markPurchaseChecks() {
	for _, n := range w.reached {
		if n.role == waits {
			n.spread(afterWait, always)
		}
	}
	for _, n := range w.reached {
		if (n.marks&afterWait == 0 || !n.reads()) && n.step.Until != journey.UntilReply {
			continue
		}
		// A lookup that finds nothing stops the item by itself.
		n.step.ChecksPurchase = n.step.ChecksPurchase || n.named("check", "recheck", "verify", "still", "abandoned", "verificar", "checar")
		n.spread(freshData, func(next *node) bool {
			next.step.ChecksPurchase = next.step.ChecksPurchase || next.role == splits || next.isScript()
			return !next.isLongWait() && next.role != sends && next.role != splits
		})
	}
}

func (n *node) isScript() bool {
	return !n.disabled && (n.kind == "code" || n.kind == "function" || n.kind == "functionItem")
}

// reads reports whether the node may bring in news from another system.
func (n *node) reads() bool {
	if n.isScript() {
		return containsAny(n.params.Raw(), "httpRequest", "fetch(") || n.named("check", "recheck", "verify", "verificar")
	}
	if n.role != calls && n.role != unknown {
		return false
	}
	operation := strings.ToLower(n.params.Get("operation").Text())
	for _, write := range []string{"append", "create", "insert", "update", "upsert", "delete", "add"} {
		if strings.HasPrefix(operation, write) {
			return false
		}
	}
	return !hasAny(n.words()[:min(len(n.words()), 1)], "generate", "create", "update", "add") && !n.named("log", "track", "save", "coupon")
}
