package client

import (
	"context"
	"encoding/hex"
	"errors"
	"net/url"

	"pawnterm/internal/arbiter/api"
	"pawnterm/internal/bulkhead"
	"pawnterm/keys"
	"pawnterm/net"
)

// Dial opens a link through the arbiter, sealed from end to end. addr is from
// the lobby or from an earlier link. If that program has gone, or addr names
// no member, the call goes to whichever other program holds want.
func (c *Client) Dial(ctx context.Context, addr string, want *keys.Public) (net.Link, error) {
	if c.cfg.Links == nil {
		return nil, errors.New("this client has no handler for links")
	}
	to, _ := api.MemberAt(addr)
	query := url.Values{"instance": {c.instance}, "to": {string(to)}}
	if want != nil {
		query.Set("key", hex.EncodeToString(want[:]))
	}
	if !c.awaitHandshake(ctx) {
		return nil, ctx.Err()
	}
	link, err := c.relay(ctx, query, addr, true, want)
	c.noteWaste(err)
	return link, err
}

func (c *Client) answer(ctx context.Context, call api.Call) {
	defer bulkhead.Catch(ctx)
	// It is the caller who learns of a failure, and tries again.
	_, _ = c.relay(ctx, url.Values{"token": {call.Token}}, call.From.Addr(), false, nil)
}

func (c *Client) relay(ctx context.Context, query url.Values, addr string, dialed bool, want *keys.Public) (net.Link, error) {
	conn, err := c.remote.socket(ctx, api.RelayPath, query)
	if err != nil {
		return nil, err
	}
	return net.Seal(ctx, api.Stream(conn), addr, c.remote.key, dialed, want, c.cfg.Links)
}
