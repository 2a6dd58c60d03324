// This file is Mark Glickman's Glicko-2. Its names follow his paper, "Example of the Glicko-2 system".

package ratings

import "math"

const (
	// tau limits how fast the volatility changes.
	tau     = 0.5
	scale   = 173.7178
	center  = 1500
	epsilon = 1e-6
	// maxSteps is never reached by finite ratings: the search takes under 20.
	maxSteps = 100
)

// Rating is a player's strength and how well it is known.
type Rating struct {
	Value, Deviation, Volatility float64
}

// Initial is the rating of a player with no games.
func Initial() Rating { return Rating{Value: center, Deviation: 350, Volatility: 0.06} }

// Game is one result of a rating period: Score is 1, 0.5 or 0.
type Game struct {
	Opponent Rating
	Score    float64
}

// After is the rating at the end of a period with these games.
func (r Rating) After(games ...Game) Rating {
	mu, phi := (r.Value-center)/scale, r.Deviation/scale
	var information, surprise float64
	for _, game := range games {
		g := weight(game.Opponent.Deviation / scale)
		expected := 1 / (1 + math.Exp(-g*(mu-(game.Opponent.Value-center)/scale)))
		information += g * g * expected * (1 - expected)
		surprise += g * (game.Score - expected)
	}
	sigma := r.Volatility
	if information > 0 {
		sigma = volatility(sigma, phi, 1/information, surprise/information)
	}
	phi = 1 / math.Sqrt(1/(phi*phi+sigma*sigma)+information)
	// Nobody is less well known than a newcomer, however lopsided their games.
	deviation := min(scale*phi, Initial().Deviation)
	return Rating{Value: center + scale*(mu+phi*phi*surprise), Deviation: deviation, Volatility: sigma}
}

// weight discounts a result against an opponent whose rating is uncertain.
func weight(phi float64) float64 { return 1 / math.Sqrt(1+3*phi*phi/(math.Pi*math.Pi)) }

// volatility is the paper's step 5: the root of f by the Illinois algorithm.
func volatility(sigma, phi, v, delta float64) float64 {
	start, spread := math.Log(sigma*sigma), phi*phi+v
	f := func(x float64) float64 {
		e := math.Exp(x)
		return e*(delta*delta-spread-e)/(2*(spread+e)*(spread+e)) - (x-start)/(tau*tau)
	}
	a, b := start, start-tau
	if delta*delta > spread {
		b = math.Log(delta*delta - spread)
	} else {
		for f(b) < 0 {
			b -= tau
		}
	}
	fa, fb := f(a), f(b)
	for step := 0; math.Abs(b-a) > epsilon && step < maxSteps; step++ {
		c := a + (a-b)*fa/(fb-fa)
		fc := f(c)
		if fc*fb <= 0 {
			a, fa = b, fb
		} else {
			fa /= 2
		}
		b, fb = c, fc
	}
	return math.Exp(a / 2)
}
