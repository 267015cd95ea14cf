package diff

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"time"

	"example.com/lifecycle/lifecycle-lint/internal/flow"
	"example.com/lifecycle/lifecycle-lint/internal/phrase"
	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/journey"
)

// message is a message step, and when it goes out.
type message struct {
	flow.Send
	flow.Repeat
	timeout time.Duration
}

func (m *message) last() time.Duration { return m.Times[len(m.Times)-1] }

// timesUpTo goes on repeating an endless message up to a horizon.
func (m *message) timesUpTo(horizon time.Duration) []time.Duration {
	const mostRepeats = 200
	times := slices.Clone(m.Times)
	for i := 0; m.Every > 0 && i < len(times) && i < mostRepeats; i++ {
		if at := times[i] + m.Every; at < cmp.Or(m.timeout, horizon) {
			times = append(times, at)
		}
	}
	return times
}

func (s *Side) messages() []*message {
	if s == nil {
		return nil
	}
	repeats := s.Repeats()
	var messages []*message
	for _, send := range s.FirstSends() {
		messages = append(messages, &message{send, repeats[send.Step], s.Journey.Timeout()})
	}
	return messages
}

func (m *message) name() i18n.Message {
	return i18n.M("%s `%s`", "%s `%s`", phrase.Channel(m.Step.Channel), m.Step.Label())
}

func (m *message) when() i18n.Localized {
	when := phrase.Day{At: m.At, AtLeast: m.AtLeast}
	switch {
	case m.Every > 0:
		return i18n.M("%s e a cada %s", "%s and every %s", when, phrase.Duration(m.Every))
	case len(m.Times) > 1:
		return i18n.M("%s, repetindo até o %s", "%s, repeating until %s", when, phrase.Day{At: m.last(), AtLeast: m.AtLeast})
	}
	return when
}

func (m *message) whole() i18n.Message {
	if len(m.Via) == 0 {
		return i18n.M("%s, %s", "%s, %s", m.name(), m.when())
	}
	return i18n.M("%s, %s %s", "%s, %s %s", m.name(), m.when(), phrase.Via(m.Via))
}

func (j *Journey) compareMessages() {
	before, after := j.Old.messages(), j.New.messages()
	partner := pairUp(before, after,
		func(m *message) string { return m.Step.ID },
		func(m *message) string { return string(m.Step.Channel) + " " + strconv.FormatInt(int64(m.At), 10) })
	kept := make(map[*message]bool, len(before))
	for _, m := range after {
		if was := partner[m]; was == nil {
			j.add(Added, m.Step.ID, m.whole())
		} else {
			kept[was] = true
			j.compareMessage(was, m)
		}
	}
	for _, m := range before {
		if !kept[m] {
			j.add(Removed, m.Step.ID, m.whole())
		}
	}
	j.Headline = weeklyChanges(before, after)
}

func (j *Journey) compareMessage(was, is *message) {
	say := func(what i18n.Message) { j.add(Changed, is.Step.ID, i18n.M("%s: %s", "%s: %s", is.name(), what)) }
	if was.AtLeast != is.AtLeast || was.At != is.At || was.last() != is.last() || was.Every != is.Every {
		say(i18n.M("%s → %s", "%s → %s", was.when(), is.when()))
	}
	if !slices.Equal(was.Via, is.Via) {
		say(changed(i18n.M("caminho", "path"), phrase.Via(was.Via), phrase.Via(is.Via)))
	}
	for _, what := range differences(messageFacts, was.Step, is.Step) {
		say(what)
	}
	if !slices.EqualFunc(was.Step.Content, is.Step.Content, func(a, b journey.Text) bool { return a.Field == b.Field && a.Value == b.Value }) {
		say(i18n.M("o texto muda", "the text changes"))
	}
}

// weeklyChanges nets the messages of each channel in each week: "one more SMS in week 1".
func weeklyChanges(before, after []*message) []i18n.Message {
	type slot struct {
		week    int
		channel journey.Channel
	}
	horizon := 2 * flow.Week // endless messages are counted for as long as the others last
	for _, m := range slices.Concat(before, after) {
		horizon = max(horizon, m.last().Truncate(flow.Week)+flow.Week)
	}
	net := map[slot]int{}
	for sign, messages := range map[int][]*message{-1: before, 1: after} {
		for _, m := range messages {
			for _, at := range m.timesUpTo(horizon) {
				net[slot{int(at/flow.Week) + 1, m.Step.Channel}] += sign
			}
		}
	}
	maps.DeleteFunc(net, func(_ slot, n int) bool { return n == 0 })
	slots := slices.SortedFunc(maps.Keys(net), func(a, b slot) int {
		return cmp.Or(cmp.Compare(a.week, b.week), cmp.Compare(a.channel, b.channel))
	})
	const mostSaid = 6
	var said []i18n.Message
	for _, s := range slots[:min(len(slots), mostSaid)] {
		said = append(said, i18n.M("%s na semana %d", "%s in week %d", moreOrFewer(net[s], s.channel), s.week))
	}
	if len(slots) > mostSaid {
		said = append(said, i18n.M("e outras mudanças até a semana %d", "and other changes up to week %d", slots[len(slots)-1].week))
	}
	return said
}

func moreOrFewer(n int, channel journey.Channel) i18n.Message {
	name := phrase.Channel(channel)
	if channel == journey.Email && n != 1 && n != -1 {
		name += "s"
	}
	switch {
	case n == 1:
		return i18n.M("um %s a mais", "one more %s", name)
	case n == -1:
		return i18n.M("um %s a menos", "one fewer %s", name)
	case n > 0:
		return i18n.M("%d %s a mais", "%d more %s", n, name)
	}
	return i18n.M("%d %s a menos", "%d fewer %s", -n, name)
}
