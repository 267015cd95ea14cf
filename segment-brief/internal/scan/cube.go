package scan

import (
	"slices"

	"example.com/lifecycle/pkg/stats"
)

// box is one term on each of a cube's three axes.
type box [3]term

// cube holds running totals over the bins of up to three axes. A missing axis has one bin.
type cube struct {
	size         [3]int
	hits, misses []int32
}

// fill counts the rows. The first hits of them have the outcome.
func (c *cube) fill(axes []*axis, hits int) {
	// A missing axis reads the first one's bins, at a stride of zero.
	bins := [3][]uint8{axes[0].bins, axes[0].bins, axes[0].bins}
	c.size = [3]int{1, 1, 1}
	for i, a := range axes {
		bins[i], c.size[i] = a.bins, a.size
	}
	strides := c.strides()
	var used [3]int
	copy(used[:len(axes)], strides[:])
	cells := strides[0] * (c.size[0] + 1)
	c.hits = total(c.hits, cells, strides, used, bins[0][:hits], bins[1][:hits], bins[2][:hits])
	c.misses = total(c.misses, cells, strides, used, bins[0][hits:], bins[1][hits:], bins[2][hits:])
}

// strides leave a plane of zeros before the first bin of each axis.
func (c *cube) strides() [3]int { return [3]int{(c.size[1] + 1) * (c.size[2] + 1), c.size[2] + 1, 1} }

// total counts rows into cells and then sums the cells along each axis.
func total(cells []int32, size int, strides, used [3]int, x, y, z []uint8) []int32 {
	cells = slices.Grow(cells[:0], size)[:size]
	clear(cells)
	countRows(cells[strides[0]+strides[1]+1:], used, x, y, z)
	span := size
	for _, stride := range strides {
		for start := 0; start < size; start += span {
			for i := start + stride; i < start+span; i++ {
				cells[i] += cells[i-stride]
			}
		}
		span = stride
	}
	return cells
}

// countRows is the search's inner loop.
func countRows(cells []int32, strides [3]int, x, y, z []uint8) {
	sx, sy, sz := strides[0], strides[1], strides[2]
	y, z = y[:len(x)], z[:len(x)]
	for i := range x {
		cells[int(x[i])*sx+int(y[i])*sy+int(z[i])*sz]++
	}
}

// count reads a box by inclusion and exclusion of its corners.
func (c *cube) count(b *box) stats.Count {
	s := c.strides()
	x0, x1, y0, y1, z0, z1 := b[0].low*s[0], b[0].high*s[0], b[1].low*s[1], b[1].high*s[1], b[2].low, b[2].high
	sum := func(t []int32) int {
		return int(t[x1+y1+z1] - t[x0+y1+z1] - t[x1+y0+z1] + t[x0+y0+z1] - t[x1+y1+z0] + t[x0+y1+z0] + t[x1+y0+z0] - t[x0+y0+z0])
	}
	hits := sum(c.hits)
	return stats.Count{Hits: hits, N: hits + sum(c.misses)}
}

// parents lists the boxes that have one condition less.
func (c *cube) parents(b box, into []box) []box {
	for i, t := range b {
		wider := b
		switch t.conditions {
		case 1:
			wider[i] = term{high: c.size[i]}
			into = append(into, wider)
		case 2:
			wider[i] = term{high: t.high}
			into = append(into, wider)
			wider[i] = term{low: t.low, high: c.size[i] - 1}
			into = append(into, wider)
		}
	}
	return into
}
