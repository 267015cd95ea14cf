package audience

import (
	"iter"
	"math/bits"
)

// bitset holds journeys by their index.
type bitset []uint64

func newBitset(n int) bitset { return make(bitset, (n+63)/64) }

func (b bitset) add(i int)      { b[i>>6] |= 1 << (i & 63) }
func (b bitset) has(i int) bool { return b[i>>6]&(1<<(i&63)) != 0 }

func (b bitset) addAll(o bitset) {
	for i, word := range o {
		b[i] |= word
	}
}

func (b bitset) addCommon(x, y bitset) {
	for i := range b {
		b[i] |= x[i] & y[i]
	}
}

func (b bitset) removeAll(o bitset) {
	for i, word := range o {
		b[i] &^= word
	}
}

// firstOutside returns the first word with a member that o lacks, or -1.
func (b bitset) firstOutside(o bitset) int {
	for i, word := range b {
		if word&^o[i] != 0 {
			return i
		}
	}
	return -1
}

func (b bitset) count() int {
	n := 0
	for _, word := range b {
		n += bits.OnesCount64(word)
	}
	return n
}

func (b bitset) all() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, word := range b {
			for ; word != 0; word &= word - 1 {
				if !yield(i*64 + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}

// crowd is a list of journeys that turns into a bitset when that is quicker to add.
type crowd struct {
	members []int
	packed  bitset
}

func (c *crowd) addTo(b bitset) {
	if c == nil {
		return
	}
	if c.packed == nil && len(c.members) > len(b) {
		packed := make(bitset, len(b))
		for _, i := range c.members {
			packed.add(i)
		}
		c.packed = packed
	}
	if c.packed != nil {
		b.addAll(c.packed)
		return
	}
	for _, i := range c.members {
		b.add(i)
	}
}

// crowds files journeys under keys.
type crowds[K comparable] map[K]*crowd

func (cs crowds[K]) add(key K, member int) (c *crowd, isNew bool) {
	if c = cs[key]; c == nil {
		c, isNew = &crowd{}, true
		cs[key] = c
	}
	c.members = append(c.members, member)
	return c, isNew
}
