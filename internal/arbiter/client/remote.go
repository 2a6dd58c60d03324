package client

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	stdnet "net"
	"net/http"
	"net/url"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"

	"pawnterm/internal/arbiter/api"
	"pawnterm/internal/config"
	"pawnterm/keys"
	"pawnterm/net"
	"pawnterm/protocol"
)

const (
	// With 400 ms each way, each of these leaves room for two lost packets in a row.
	dialTimeout, handshakeTimeout, socketTimeout = 5 * time.Second, 10 * time.Second, 20 * time.Second

	requestTimeout = 30 * time.Second
	maxErrorCells  = 300
)

// noAnswerError is a failure before any TLS, which cost the network next to nothing.
type noAnswerError struct{ error }

func (e noAnswerError) Unwrap() error { return e.error }

// Lasting reports whether to ask again would get the same answer.
func Lasting(err error) bool {
	refusal, ok := errors.AsType[*api.Refusal](err)
	return ok && refusal.Status < http.StatusInternalServerError &&
		refusal.Status != http.StatusTooManyRequests && refusal.Status != http.StatusRequestTimeout
}

// Remote makes one device's requests to one arbiter.
type Remote struct {
	address atomic.Pointer[string] // it changes when the arbiter is found elsewhere
	key     *keys.Private
	issuers protocol.Issuers
	client  *http.Client
}

// NewRemote talks only to the holder of the key that signed the enrolment's certificate.
func NewRemote(e *config.Enrolment, key *keys.Private) (*Remote, error) {
	pinned, ok := e.Issuers[e.Cert.KeyID]
	if !ok {
		return nil, errors.New("the enrolment lacks its arbiter's key; run `pawnterm join` again")
	}
	remote, err := newRemote(e.Address, key, &pinned)
	if err == nil {
		remote.issuers = e.Issuers
	}
	return remote, err
}

func newRemote(address string, key *keys.Private, pinned *keys.Public) (*Remote, error) {
	tlsConfig, err := net.ArbiterTLS(key, pinned)
	if err != nil {
		return nil, err
	}
	remote := &Remote{key: key, client: &http.Client{
		Transport: &http.Transport{
			TLSClientConfig: tlsConfig,
			DialContext: func(ctx context.Context, _, addr string) (stdnet.Conn, error) {
				conn, err := net.DialTCP(ctx, addr, dialTimeout)
				if err != nil {
					return nil, noAnswerError{err}
				}
				return conn, nil
			},
			TLSHandshakeTimeout: handshakeTimeout,
			IdleConnTimeout:     api.KeepAlive,
		},
		// A redirect could lead off TLS, and so past the pinned key.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
	remote.address.Store(&address)
	return remote, nil
}

func (r *Remote) url(path string, query url.Values) string {
	return (&url.URL{Scheme: "https", Host: *r.address.Load(), Path: path, RawQuery: query.Encode()}).String()
}

// request returns the body of a good answer, and the key of whoever gave it.
func (r *Remote) request(ctx context.Context, method, path string, body []byte) ([]byte, keys.Public, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, method, r.url(path, nil), bytes.NewReader(body))
	if err != nil {
		return nil, keys.Public{}, err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := r.client.Do(request)
	if err != nil {
		return nil, keys.Public{}, r.unreachable(err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, keys.Public{}, refusalIn(response)
	}
	answer, err := io.ReadAll(io.LimitReader(response.Body, api.MaxFromArbiter))
	if err != nil {
		return nil, keys.Public{}, r.unreachable(err)
	}
	server, err := net.PeerKey(*response.TLS)
	return answer, server, err
}

func post[Answer any](ctx context.Context, r *Remote, path string, body []byte) (answer Answer, err error) {
	data, _, err := r.request(ctx, http.MethodPost, path, body)
	if err == nil {
		err = json.Unmarshal(data, &answer)
	}
	return answer, err
}

func (r *Remote) socket(ctx context.Context, path string, query url.Values) (*websocket.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, socketTimeout)
	defer cancel()
	conn, response, err := websocket.Dial(ctx, r.url(path, query), &websocket.DialOptions{HTTPClient: r.client}) //nolint:bodyclose // the library closes it
	switch {
	case err == nil:
		return conn, nil
	case response != nil && response.StatusCode >= http.StatusBadRequest:
		return nil, refusalIn(response)
	}
	return nil, r.unreachable(err)
}

func (r *Remote) unreachable(err error) error {
	if wrong, ok := errors.AsType[*net.WrongKeyError](err); ok {
		return fmt.Errorf("%s is not the arbiter that this device joined: %w", *r.address.Load(), wrong)
	}
	if inner, ok := errors.AsType[*url.Error](err); ok {
		err = inner.Err
	}
	return fmt.Errorf("can't reach the arbiter at %s: %w", *r.address.Load(), err)
}

func refusalIn(response *http.Response) error {
	failure := api.Failure{Error: response.Status}
	_ = json.NewDecoder(io.LimitReader(response.Body, 1<<16)).Decode(&failure) // else the status has to do
	return &api.Refusal{Status: response.StatusCode, Reason: protocol.Printable(failure.Error, maxErrorCells)}
}

// Anchor is one anchor without a live connection.
func (r *Remote) Anchor(ctx context.Context, m protocol.ToArbiter) (protocol.FromArbiter, error) {
	body, err := json.Marshal(m)
	if err != nil {
		return protocol.FromArbiter{}, err
	}
	return post[protocol.FromArbiter](ctx, r, api.AnchorsPath, body)
}

// Upload has a report merged with what the arbiter holds.
func (r *Remote) Upload(ctx context.Context, report protocol.Report) (protocol.FromArbiter, error) {
	return post[protocol.FromArbiter](ctx, r, api.ReportsPath, report.JSON())
}

// Report fetches all that the arbiter holds of one of this account's games.
func (r *Remote) Report(ctx context.Context, id protocol.GameID) (protocol.Report, error) {
	data, _, err := r.request(ctx, http.MethodGet, api.ReportsPath+"/"+id.String(), nil)
	if err != nil {
		return protocol.Report{}, err
	}
	return protocol.ParseReport(data)
}
