// Package game is the one judge: it admits signed records, orders them and
// replays them into a position, two clocks and a result. The same records give
// the same verdict, whatever order they arrive in.
//
// Admission (admit.go) turns wire bytes into Entries, and the Entries that
// extend one consistent set of chains form a history. A timeline replays a
// history up to given bounds, and moves to new bounds by going back only as far
// as the change can reach. A Game keeps three: the game itself, and the view of
// each player, which the signature of a move depends on.
//
// A Game is not safe for concurrent use. The States and Entries that it hands
// out are.
package game
