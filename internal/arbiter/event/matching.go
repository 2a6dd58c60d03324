package event

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
)

// costs says, for any two of n entries, how much it hurts to pair them. It is symmetric.
type costs [][]int64

// forbidden is the cost of two who may not meet. Two of them can be added.
const forbidden = math.MaxInt64 / 4

func newCosts(n int, cost func(a, b int) int64) costs {
	c := make(costs, n)
	for a := range c {
		c[a] = make([]int64, n)
		for b := range a {
			c[a][b] = cost(b, a)
			c[b][a] = c[a][b]
		}
		c[a][a] = forbidden
	}
	return c
}

// matching gives each entry's partner, or single.
type matching []int

const single = -1

func (m matching) perfect() bool { return !slices.Contains(m, single) }

func (c costs) total(m matching) (sum int64) {
	for a, b := range m {
		if a < b {
			sum += c[a][b]
		}
	}
	return sum
}

// candidates returns matchings with as many pairs as there can be, the cheapest first.
// Pairs swap partners for as long as that lowers the cost. Small fields, where
// that alone may miss the best, get more tries.
func (c costs) candidates(random *rand.Rand) []matching {
	const effort = 20_000
	found := make([]matching, min(max(effort/max(len(c)*len(c), 1), 1), 20*len(c)+1))
	for i := range found {
		m := c.greedy(random.Perm(len(c)), i%2 == 0)
		if i%4 != 3 { // a small Swiss may need a dear pairing now to have any later
			c.improve(m)
		}
		found[i] = m
	}
	slices.SortStableFunc(found, func(a, b matching) int { return cmp.Compare(c.total(a), c.total(b)) })
	return found
}

// greedy gives each entry in turn its cheapest free partner, or just the first, and then makes room for those left over.
func (c costs) greedy(order []int, cheapest bool) matching {
	m := matching(slices.Repeat([]int{single}, len(c)))
	for _, a := range order {
		best := a
		for _, b := range order {
			if m[a] == single && m[b] == single && c[a][b] < c[a][best] && (cheapest || best == a) {
				best = b
			}
		}
		if best != a {
			m[a], m[best] = best, a
		}
	}
	for _, a := range order {
		if m[a] == single {
			c.augment(m, a)
		}
	}
	return m
}

func (c costs) improve(m matching) {
	for improved := true; improved; {
		improved = false
		for a := range m {
			for x := range m {
				if b, y := m[a], m[x]; b != single && y != single && x != a && x != b && c[a][x]+c[b][y] < c[a][b]+c[x][y] {
					m[a], m[x], m[b], m[y], improved = x, a, y, b, true
				}
			}
		}
	}
}

// search is Edmonds's blossom algorithm: a tree of paths from one single entry, along
// which edges alternate between unused and used. An odd cycle is shrunk to its base.
type search struct {
	m            matching
	parent, base []int
	queued       []bool
	queue        []int
}

// augment finds root a partner, if any rearrangement of m has one for it.
func (c costs) augment(m matching, root int) {
	s := search{m: m, parent: slices.Repeat([]int{single}, len(c)), base: make([]int, len(c)), queued: make([]bool, len(c))}
	for i := range s.base {
		s.base[i] = i
	}
	for s.push(root); len(s.queue) > 0; s.queue = s.queue[1:] {
		from := s.queue[0]
		for to, cost := range c[from] {
			switch {
			case cost == forbidden || s.base[from] == s.base[to] || m[from] == to:
			case to == root || m[to] != single && s.parent[m[to]] != single:
				s.shrink(from, to)
			case s.parent[to] != single:
			case m[to] == single:
				s.parent[to] = from
				s.flip(to)
				return
			default:
				s.parent[to] = from
				s.push(m[to])
			}
		}
	}
}

func (s *search) push(entry int) {
	if !s.queued[entry] {
		s.queued[entry], s.queue = true, append(s.queue, entry)
	}
}

// flip swaps the used and unused edges from end back to the root.
func (s *search) flip(end int) {
	for end != single {
		from := s.parent[end]
		next := s.m[from]
		s.m[end], s.m[from], end = from, end, next
	}
}

func (s *search) shrink(a, b int) {
	base, inCycle := s.commonBase(a, b), make([]bool, len(s.m))
	for _, edge := range [][2]int{{a, b}, {b, a}} {
		for at, child := edge[0], edge[1]; s.base[at] != base; at = s.parent[child] {
			inCycle[s.base[at]], inCycle[s.base[s.m[at]]] = true, true
			s.parent[at], child = child, s.m[at]
		}
	}
	for entry := range s.base {
		if inCycle[s.base[entry]] {
			s.base[entry] = base
			s.push(entry)
		}
	}
}

func (s *search) commonBase(a, b int) int {
	onPath := make([]bool, len(s.m))
	for a = s.base[a]; s.m[a] != single; a = s.base[s.parent[s.m[a]]] {
		onPath[a] = true
	}
	onPath[a] = true
	for b = s.base[b]; !onPath[b]; {
		b = s.base[s.parent[s.m[b]]]
	}
	return b
}
