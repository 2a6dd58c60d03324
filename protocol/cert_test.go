package protocol_test

import (
	"strings"
	"testing"

	"pawnterm/keys"
	"pawnterm/protocol"
)

func TestASelfIssuedCertificateMustVerify(t *testing.T) {
	if parsed, err := protocol.ParseCert(adaCert.Bytes()); err != nil || parsed != adaCert {
		t.Fatalf("got %+v, %v", parsed, err)
	}
	renamed := adaCert
	renamed.User = "eve"
	wantCause(t, errorOf(protocol.ParseCert(renamed.Bytes())), protocol.ErrSignature)
	wantCause(t, errorOf(protocol.ParseCert(adaCert.SignedBy(boKey).Bytes())), protocol.ErrSignature)
}

func TestAWeakDeviceKeyIsRefusedWhoeverIssuedIt(t *testing.T) {
	identity := keys.Public{1}
	forged := protocol.Cert{User: "eve", Device: identity, Sig: keys.Signature{1}}
	if signed := forged.Bytes(); !identity.Verify(signed[:len(signed)-64], forged.Sig) {
		t.Fatal("the forgery should pass ZIP-215")
	}
	wantCause(t, errorOf(protocol.ParseCert(forged.Bytes())), keys.ErrSmallOrder)
	wantCause(t, errorOf(protocol.ParseCert(protocol.Issue(issuerKey, 1, "eve", identity, today).Bytes())), keys.ErrSmallOrder)
}

func TestWhatMayStartARatedGame(t *testing.T) {
	issuers := protocol.Issuers{0: adaKey.Public(), 1: issuerKey.Public(), 3: {1}}
	good := protocol.Issue(issuerKey, 1, "ada", adaKey.Public(), today)
	wantCause(t, issuers.CheckRated(good, today+protocol.CertLifetime-1), nil)
	wantCause(t, issuers.CheckRated(good, today+protocol.CertLifetime), protocol.ErrExpired)
	wantCause(t, issuers.CheckRated(adaCert, today), protocol.ErrSelfIssued)
	wantCause(t, issuers.CheckRated(protocol.Issue(issuerKey, 2, "ada", adaKey.Public(), today), today), protocol.ErrUnknownIssuer)
	wantCause(t, issuers.CheckRated(good.SignedBy(adaKey), today), protocol.ErrSignature)
	wantCause(t, issuers.Verify(protocol.Cert{KeyID: 3, Sig: keys.Signature{1}}), protocol.ErrSignature)
}

func TestTheArbiterIsTheIssuerOfBothCertificates(t *testing.T) {
	issuers := protocol.Issuers{1: issuerKey.Public(), 2: boKey.Public()}
	g := &protocol.Genesis{Players: [2]protocol.Cert{
		protocol.Issue(issuerKey, 1, "ada", adaKey.Public(), 0), // expired long ago
		protocol.Issue(issuerKey, 1, "bo", boKey.Public(), today),
	}}
	if key, err := issuers.IssuerOf(g); err != nil || key != issuerKey.Public() {
		t.Errorf("got %x, %v", key, err)
	}
	g.Players[protocol.Black] = protocol.Issue(boKey, 2, "bo", boKey.Public(), today)
	wantError(t, errorOf(issuers.IssuerOf(g)), "different issuers")
	g.Players[protocol.Black] = boCert
	wantError(t, errorOf(issuers.IssuerOf(g)), "black: the certificate is self-issued")
}

func TestOddNamesAndDatesStillMakeACertificate(t *testing.T) {
	cert, err := protocol.ParseCert(protocol.SelfIssue(adaKey, strings.Repeat("é", 200), 1<<32-10).Bytes())
	if err != nil || cert.User != strings.Repeat("é", 127) || cert.Expires != 1<<32-1 {
		t.Errorf("got %+v, %v", cert, err)
	}
}
