// Package event runs a tournament on paper: who has entered, who plays whom, and
// who leads. It reads no clock, socket or disk, and its only chance is the event's seed.
package event
