package view

import (
	"errors"
	"fmt"
	"strings"

	"pawnterm/protocol"
	"pawnterm/protocol/game"
)

// maxFollowed bounds the links and the games that a Conversation remembers. Past it, it begins afresh.
const maxFollowed = 1024

// A Conversation puts logged frames into words. It follows each game
// whose start it has heard, to name the moves and check the signatures.
type Conversation struct {
	links map[uint32]*heardLink
	games map[protocol.GameID]*game.Game
}

type heardLink struct {
	challenges []*protocol.Challenge // the last two, since they may cross
	accepted   *protocol.Challenge
	accept     *protocol.Accept
	game       *game.Game
}

// Said is one frame in words, which are safe to print.
type Said struct {
	Summary string
	Valid   bool
	Routine bool // it comes many times a second, or is a spare copy
}

// NewConversation has heard nothing yet.
func NewConversation() *Conversation {
	return &Conversation{map[uint32]*heardLink{}, map[protocol.GameID]*game.Game{}}
}

// Hear takes the next frame, in either direction.
func (c *Conversation) Hear(link uint32, data []byte, ordered bool) Said {
	frame, err := protocol.ParseFrame(data)
	if err != nil {
		return Said{Summary: Undecodable(data, err).Cause}
	}
	if len(c.links) > maxFollowed || len(c.games) > maxFollowed {
		*c = *NewConversation()
	}
	if c.links[link] == nil {
		c.links[link] = &heardLink{}
	}
	l, said := c.links[link], Said{Routine: !ordered}
	if !ordered { // a copy may come before its time
		l = &heardLink{}
	}
	switch frame.(type) {
	case protocol.PingFrame, protocol.PongFrame, protocol.HeartbeatFrame, protocol.EchoFrame, protocol.EchoReplyFrame:
		said.Routine = true
	}
	if said.Summary, err = c.describe(l, frame, data); err != nil {
		said.Summary = strings.TrimPrefix(said.Summary+": ", ": ") + err.Error()
	}
	if !ordered {
		said.Summary += " (datagram)"
	}
	said.Summary, said.Valid = protocol.Printable(said.Summary, protocol.MaxFrame), err == nil
	return said
}

func (c *Conversation) describe(l *heardLink, frame protocol.Frame, data []byte) (string, error) {
	switch f := frame.(type) {
	case protocol.HelloFrame:
		return fmt.Sprintf("%s, key_id %d, %s", f.Cert.User, f.Cert.KeyID, f.Cert.Device.Fingerprint()), nil
	case protocol.ChallengeFrame:
		challenge, err := protocol.ParseChallenge(f.Bytes)
		if err != nil {
			return "", err
		}
		l.challenges = append(l.challenges[max(0, len(l.challenges)-1):], challenge)
		t := challenge.Terms
		return fmt.Sprintf("%s, as %s, %s, rated %t, %s", t.Time, t.Color, t.Mode, t.Rated, t.Profile.Name), nil
	case protocol.AcceptFrame:
		return "", l.hearAccept(f.Bytes)
	case protocol.StartFrame:
		return c.hearStart(l, f.Bytes)
	case protocol.HaveFrame:
		l.game = c.games[f.Game]
		return fmt.Sprintf("game %s, as %s, holds %d white, %d black, %d arbiter", f.Game, f.Side, f.Held[0], f.Held[1], f.Held[2]), nil
	case protocol.RecordFrame:
		return l.hearRecord(f, data)
	case protocol.DeclineFrame:
		return strings.TrimSuffix(fmt.Sprintf("%d %s: %s", uint8(f.Reason), f.Reason, f.Text), ": "), nil
	case protocol.ChatFrame:
		return f.Text, nil
	case protocol.FaultFrame:
		return f.Text, nil
	default:
		return fieldsInWords(data)
	}
}

func fieldsInWords(frame []byte) (string, error) {
	const mostFields = 6
	in := protocol.Inspect(protocol.KindFrame, frame)
	if in.Err != nil {
		return "", in.Err
	}
	var words []string
	for _, f := range in.Fields[1:] {
		if name := f.Name[strings.LastIndex(f.Name, ".")+1:]; f.Value != "" && name != "sig" && len(words) < mostFields {
			words = append(words, name+" "+f.Value)
		}
	}
	return strings.Join(words, ", "), nil
}

func (l *heardLink) hearAccept(data []byte) (err error) {
	for _, challenge := range l.challenges {
		var accept *protocol.Accept
		if accept, err = protocol.ParseAccept(data, challenge); err == nil {
			l.accepted, l.accept = challenge, accept
			break
		}
	}
	return err
}

func (c *Conversation) hearStart(l *heardLink, data []byte) (string, error) {
	if l.accept == nil {
		return "sent again", nil
	}
	genesis, err := protocol.ParseStart(data, l.accepted, l.accept)
	if err != nil {
		return "", err
	}
	if l.accept = nil; c.games[genesis.ID] == nil {
		c.games[genesis.ID] = game.New(genesis, game.Options{})
	}
	return fmt.Sprintf("game %s, %s against %s", genesis.ID, genesis.Players[protocol.White].User, genesis.Players[protocol.Black].User), nil
}

func (l *heardLink) hearRecord(f protocol.RecordFrame, data []byte) (string, error) {
	r, err := protocol.ParseRecord(f.Signer, f.Wire)
	if err != nil {
		return "", errors.New(Undecodable(data, err).Cause)
	}
	what := r.Op.String()
	switch {
	case r.Op.IsMove():
		what += fmt.Sprintf(" %d", uint8(r.Op))
	case r.Op == protocol.OpEnd:
		what += fmt.Sprintf(" %s %s", r.Outcome().Result, r.Outcome().Termination)
	case len(r.Args) > 0:
		what += fmt.Sprintf(" %x", r.Args)
	}
	if l.game != nil && f.Signer != protocol.Arbiter {
		_, err = l.game.Offer(f.Signer, f.Wire)
		if ply, ok := l.game.State().LastPly(); ok && err == nil && ply.Record == (game.Ref{Signer: r.Signer, Seq: r.Seq, Op: r.Op}) {
			what += " " + ply.SAN
		}
	}
	return fmt.Sprintf("%s %d: %s, seen %d, at %d", r.Signer, r.Seq, what, r.Seen, r.At), err
}
