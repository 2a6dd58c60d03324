package sim

import (
	"time"

	"pawnterm/internal/device/node"
	"pawnterm/internal/store"
)

// Disk is a host's store, which takes time and can be full.
type Disk struct {
	node.MemoryStore
	Latency time.Duration
	// ColdLatency replaces Latency after a pause in writing records, like a disk that dozes.
	ColdLatency time.Duration
	Full        bool
	// Careless answers before the write is durable, as a node that sent before
	// storing would. It is there to show that the simulator notices.
	Careless bool

	host      *Host
	lastWrite time.Duration
	unwritten []store.Batch
}

const dozeAfter = 200 * time.Millisecond

// Commit implements node.Store. A crash can come just before or just after it.
func (d *Disk) Commit(batch store.Batch) error {
	if d.Full {
		return store.ErrDiskFull
	}
	h := d.host
	h.mayCrash()
	latency := d.Latency
	if len(batch.Records) > 0 {
		if h.world.now-d.lastWrite > dozeAfter {
			latency = max(latency, d.ColdLatency)
		}
		d.lastWrite = h.world.now
	}
	h.spent += h.world.Between(latency*3/4, latency)
	d.unwritten = append(d.unwritten, batch)
	for len(d.unwritten) > 1 || len(d.unwritten) == 1 && (!d.Careless || batch.Genesis != nil) {
		next := d.unwritten[0]
		d.unwritten = d.unwritten[1:]
		if err := d.MemoryStore.Commit(next); err != nil {
			return err
		}
	}
	h.mayCrash()
	return nil
}
