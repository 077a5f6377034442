package petri

import "math/bits"

// agenda is a set of positions, as in graph.order. A change spreads through it to
// just the places that it reaches, so its cost does not grow with the net.
type agenda []uint64

func (g *graph) newAgenda() agenda { return make(agenda, (len(g.order)+63)/64) }

func (a agenda) add(position int) { a[position>>6] |= 1 << (position & 63) }

// takeFirst removes and returns the least position, which is at least from, or -1.
func (a agenda) takeFirst(from int) int {
	for w := from >> 6; w < len(a); w++ {
		if word := a[w]; word != 0 {
			a[w] &= word - 1
			return w<<6 + bits.TrailingZeros64(word)
		}
	}
	return -1
}

// takeLast removes and returns the greatest position, which is at most from, or -1.
func (a agenda) takeLast(from int) int {
	for w := from >> 6; w >= 0; w-- {
		if word := a[w]; word != 0 {
			bit := bits.Len64(word) - 1
			a[w] &^= 1 << bit
			return w<<6 + bit
		}
	}
	return -1
}
