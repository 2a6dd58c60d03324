package board

import "pawnterm/protocol"

// SAN is a legal move in standard algebraic notation; for any other move it is
// the UCI form. notnil's own writer would generate the legal moves again.
func (p *Position) SAN(m Move) string {
	code, ok := p.Code(m)
	if m == Null {
		return "--"
	}
	if !ok {
		return m.UCI()
	}
	after := p.grid.after(m)
	if _, checks := after.checker(p.Turn().Other()); !checks {
		return p.bareSAN(m)
	}
	if next, _ := p.Play(code); next.Ending() == protocol.Checkmate {
		return p.bareSAN(m) + "#"
	}
	return p.bareSAN(m) + "+"
}

func (p *Position) bareSAN(m Move) string {
	target, captures := m.To.String(), p.Victim(m) != None
	if captures {
		target = "x" + target
	}
	if m.Promotion != None {
		target += "=" + m.Promotion.Letter()
	}
	switch kind := p.grid[m.From].Kind; {
	case p.grid.isCastling(m) && m.To > m.From:
		return "O-O"
	case p.grid.isCastling(m):
		return "O-O-O"
	case kind != Pawn:
		return kind.Letter() + p.origin(m) + target
	case captures:
		return m.From.String()[:1] + target
	}
	return target
}

// origin is as much of a move's square as tells it from like pieces that reach the same target.
func (p *Position) origin(m Move) string {
	var rival, sameFile, sameRank bool
	for _, other := range p.legal {
		if other.To == m.To && other.From != m.From && p.grid[other.From] == p.grid[m.From] {
			rival = true
			sameFile = sameFile || other.From.File() == m.From.File()
			sameRank = sameRank || other.From.Rank() == m.From.Rank()
		}
	}
	switch {
	case !rival:
		return ""
	case !sameFile:
		return m.From.String()[:1]
	case !sameRank:
		return m.From.String()[1:]
	}
	return m.From.String()
}
