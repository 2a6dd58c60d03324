package game

// A void is why a record has no effect.
type void uint8

const (
	valid void = iota
	gameClosed
	gameEnded
	gameSuspended
	gameRunning
	afterVerdict
	notOnline
	outOfTurn
	turnNotStarted
	otherPosition
	noSuchMove
	offerStands
	noTakebacks
	nothingToTakeBack
	noOffer
	offerUnseen
	tooLateToAbort
	notSuspended
	alreadyResumed
	resumeAfterEnd
	noLinks
	settleOpen
	alreadyDisputed
	ownEndStands
	otherOutcome
	noArbiter
	outranked
	noSuchOutcome
	clockNotRunning
	noSamples
	claimTooEarly
	claimCrossed
	claimAfterEnd
)

var voidReasons = [...]string{
	gameClosed:        "the game is closed",
	gameEnded:         "the game has ended",
	gameSuspended:     "the game is suspended",
	gameRunning:       "the game is still running",
	afterVerdict:      "the arbiter has given its verdict",
	notOnline:         "it has no place in an online game",
	outOfTurn:         "it is not the signer's turn",
	turnNotStarted:    "the signer had not seen the record that starts its turn",
	otherPosition:     "it was signed for another position",
	noSuchMove:        "no legal move has this code",
	offerStands:       "such an offer already stands",
	noTakebacks:       "this game allows no takebacks",
	nothingToTakeBack: "the signer has no move to take back",
	noOffer:           "the opponent has no such offer standing",
	offerUnseen:       "the signer had not seen the offer",
	tooLateToAbort:    "both players have moved",
	notSuspended:      "the game is not suspended",
	alreadyResumed:    "the signer has already agreed to resume",
	resumeAfterEnd:    "a player has declined to resume",
	noLinks:           "this game's profile has no link_settle",
	settleOpen:        "a settle is already open",
	alreadyDisputed:   "the game is already disputed",
	ownEndStands:      "the signer's END stands",
	otherOutcome:      "it states another outcome than the game's",
	noArbiter:         "an offline game takes no verdicts",
	outranked:         "the players ended the game themselves, by a record that the arbiter had not seen",
	noSuchOutcome:     "it states no outcome that a game can have",
	clockNotRunning:   "the opponent's clock is not running",
	noSamples:         "transit has not been measured in both directions",
	claimTooEarly:     "the opponent still had time",
	claimCrossed:      "it crosses a record that the opponent dated in time",
	claimAfterEnd:     "the opponent had taken the game to be over",
}

func (v void) String() string { return voidReasons[v] }
