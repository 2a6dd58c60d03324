// Package protocol reads and writes the bytes of PawnTown's Pawnshake protocol:
// certificates, the genesis, records, heads, heartbeats, receipts, reports, and
// the frames of a link. What the records mean is the business of package game.
//
// Each message has one parser. A failure is a [*DecodeError] with the field,
// its offset and the cause, and [Inspect] runs the same parsers to list every
// field. Records and frames point into the bytes they were parsed from, so
// those must not change afterwards.
package protocol
