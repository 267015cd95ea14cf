package audience

// column files journeys by term, with one term a journey at most.
type column struct {
	holders crowds[*term]
	shelves [shapes]shelf
	lists   map[string][]*term // by each of their values
	scanned map[*term]bitset
	rays    int // terms of those shapes
}

// shelf is the terms of one shape, and all the journeys that hold one.
type shelf struct {
	crowd
	terms   []*term
	holders []*crowd // of each term
}

func (c *column) file(t *term, member int) {
	if c.holders == nil {
		c.holders, c.lists, c.scanned = crowds[*term]{}, map[string][]*term{}, map[*term]bitset{}
	}
	s := &c.shelves[t.shape]
	s.members = append(s.members, member)
	holders, isNew := c.holders.add(t, member)
	if !isNew {
		return
	}
	s.terms, s.holders = append(s.terms, t), append(s.holders, holders)
	if t.shape >= ray {
		c.rays++
	}
	if t.shape == list {
		for _, value := range t.only {
			c.lists[value] = append(c.lists[value], t)
		}
	}
}

// addMatches adds the journeys whose term implies t, or is implied by it.
func (c *column) addMatches(t *term, to bitset) {
	switch {
	case t.shape >= ray:
		c.shelves[t.shape].addTo(to)
	case t.shape == list:
		c.addSharing(t, (*set).matches, to)
	default:
		c.holders[t].addTo(to)
	}
	if t.shape < ray || len(c.holders) > c.rays { // a ray matches no ray of another shape
		c.scan(t, (*set).matches, to)
	}
}

// addExcluded adds, to an empty set, the journeys whose term leaves nobody in t.
func (c *column) addExcluded(t *term, to, spare bitset) {
	if t.shape == list {
		clear(spare)
		c.addSharing(t, func(_, _ *set) bool { return true }, spare)
		c.shelves[list].addTo(to)
		to.removeAll(spare)
	}
	c.scan(t, (*set).excludes, to)
}

// addSharing adds the holders of the lists that share a value with t, and stand in a relation to it.
func (c *column) addSharing(t *term, related func(a, b *set) bool, to bitset) {
	for _, value := range t.only {
		for _, other := range c.lists[value] {
			if related(&t.set, &other.set) {
				c.holders[other].addTo(to)
			}
		}
	}
}

// scan adds the holders of the terms that stand in a relation to t, trying them
// one by one. Those of t's own shape are left to the caller, unless it is mixed.
func (c *column) scan(t *term, related func(a, b *set) bool, to bitset) {
	tries := len(c.holders)
	if t.shape != mixed {
		tries -= len(c.shelves[t.shape].terms)
	}
	switch {
	case tries <= len(to): // no slower than adding a saved result
		c.try(t, related, to)
		return
	case c.scanned[t] == nil:
		c.scanned[t] = make(bitset, len(to))
		c.try(t, related, c.scanned[t])
	}
	to.addAll(c.scanned[t])
}

func (c *column) try(t *term, related func(a, b *set) bool, to bitset) {
	for s := range shapes {
		if s == t.shape && s != mixed {
			continue
		}
		for i, other := range c.shelves[s].terms {
			if related(&t.set, &other.set) {
				c.shelves[s].holders[i].addTo(to)
			}
		}
	}
}
