package server

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"pawnterm/internal/arbiter/api"
	"pawnterm/internal/arbiter/ledger"
	"pawnterm/net"
)

// caller is a request, and the device that its TLS key belongs to.
type caller struct {
	*http.Request
	w      http.ResponseWriter
	device ledger.Device
}

type endpoint func(caller) error

// requirement is what an endpoint asks of a device.
type requirement uint8

const (
	anyKey requirement = iota
	joined             // revoked or not
	inGoodStanding
)

func (s *Server) api() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET "+api.KeysPath, s.listKeys)
	mux.Handle("POST "+api.JoinPath, s.handle(anyKey, s.join))
	mux.Handle("POST "+api.RenewPath, s.handle(inGoodStanding, s.certify))
	mux.Handle("POST "+api.CodesPath, s.handle(inGoodStanding, s.newCode))
	mux.Handle("POST "+api.SignOutPath, s.handle(inGoodStanding, s.signOut))
	mux.Handle("POST "+api.AnchorsPath, s.handle(inGoodStanding, s.withLargeBody(s.anchor)))
	mux.Handle("POST "+api.ReportsPath, s.handle(joined, s.withLargeBody(s.upload)))
	mux.Handle("GET "+api.ReportsPath+"/{id}", s.handle(inGoodStanding, s.report))
	mux.Handle("GET "+api.LivePath, s.handle(inGoodStanding, s.live))
	mux.Handle("GET "+api.RelayPath, s.handle(inGoodStanding, s.relay))
	return s.guard.byAddress(mux)
}

func (s *Server) handle(needs requirement, serve endpoint) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		device, err := s.identify(r, needs)
		if err == nil {
			err = serve(caller{r, w, device})
		}
		if err != nil {
			writeRefusal(w, s.refusalFor(err))
		}
	}
}

func (s *Server) identify(r *http.Request, needs requirement) (ledger.Device, error) {
	key, err := net.PeerKey(*r.TLS)
	if err != nil {
		return ledger.Device{}, refuse(http.StatusUnauthorized, "use the device key as the TLS client key: %v", err)
	}
	device, err := s.ledger.Device(key)
	device.Key = key
	switch {
	case err != nil:
	case device.Account == "" && needs >= joined:
		err = refuse(http.StatusUnauthorized, "this device has not joined; run `pawnterm join`")
	case device.Account != "" && !s.guard.devices.allow(key):
		err = tooMany("more than %g requests a second from one device", s.cfg.Limits.RequestsPerDevice.PerSecond)
	case device.Revoked != 0 && needs != joined:
		err = errRevoked
	}
	return device, err
}

var (
	errRevoked = refuse(http.StatusForbidden, "this device was revoked; join from a new --home, with a code from the account's owner or the operator")
	errFailed  = refuse(http.StatusInternalServerError, "something failed here; the operator's log has the cause")
)

func refuse(status int, format string, args ...any) *api.Refusal {
	return &api.Refusal{Status: status, Reason: fmt.Sprintf(format, args...)}
}

func tooMany(format string, args ...any) *api.Refusal {
	return refuse(http.StatusTooManyRequests, format+"; try again later", args...)
}

// refusalFor keeps the server's own troubles, such as its paths, for the log.
func (s *Server) refusalFor(err error) *api.Refusal {
	if refusal, ok := errors.AsType[*api.Refusal](err); ok {
		return refusal
	}
	if errors.Is(err, ledger.ErrRevoked) {
		return errRevoked
	}
	if errors.Is(err, errStopping) || errors.Is(err, context.Canceled) { // the second is a caller that has left
		return refuse(http.StatusServiceUnavailable, "%v", err)
	}
	s.log.Error("a request failed", "err", err)
	return errFailed
}

func writeRefusal(w http.ResponseWriter, refusal *api.Refusal) {
	if refusal.Status == http.StatusTooManyRequests {
		w.Header().Set("Retry-After", "1")
	}
	// Otherwise net/http would wait for the rest of a body before it answers.
	w.Header().Set("Connection", "close")
	writeJSON(w, refusal.Status, api.Failure{Error: refusal.Reason})
}

func writeJSON[T any](w http.ResponseWriter, status int, body T) {
	// Both fail only for a caller that has left, which needs no answer.
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(requestTimeout))
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}

func answer[T any](c caller, body T) error {
	writeJSON(c.w, http.StatusOK, body)
	return nil
}

func (c caller) body(limit int64) ([]byte, error) {
	tooLarge := refuse(http.StatusRequestEntityTooLarge, "the body is over the limit of %d bytes", limit)
	if c.ContentLength > limit {
		return nil, tooLarge
	}
	data, err := io.ReadAll(http.MaxBytesReader(c.w, c.Body, limit))
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return nil, tooLarge
	}
	if err != nil {
		return nil, refuse(http.StatusRequestTimeout, "the body did not arrive: %v", err)
	}
	return data, nil
}

func readJSON[T any](c caller, limit int64) (value T, err error) {
	data, err := c.body(limit)
	if err != nil {
		return value, err
	}
	if err := json.Unmarshal(data, &value); err != nil {
		return value, refuse(http.StatusBadRequest, "the body can't be read: %v", err)
	}
	return value, nil
}

// withLargeBody limits how many bodies are in memory at once.
func (s *Server) withLargeBody(serve endpoint) endpoint {
	return func(c caller) error {
		release := s.guard.bodies.Take(c.device.Key, s.cfg.Limits.Bodies, s.cfg.Limits.BodiesPerDevice)
		if release == nil {
			return tooMany("too many anchors and reports at once")
		}
		defer release()
		return serve(c)
	}
}
