package guest

import (
	"errors"
	"os"
	"path/filepath"
	"sync"
	"time"

	"pawnterm/internal/store"
)

// folders holds one folder of games for each guest, within the limits.
type folders struct {
	dir    string
	limits Limits

	mu       sync.Mutex
	lastUsed map[seatID]time.Time // zero while it is in use
}

func openFolders(dir string, limits Limits) (*folders, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(dir)
	f := &folders{dir: dir, limits: limits, lastUsed: map[seatID]time.Time{}}
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && info.IsDir() && len(entry.Name()) == 2*seatIDBytes {
			f.lastUsed[seatID(entry.Name())] = info.ModTime()
		}
	}
	return f, err
}

func (f *folders) path(id seatID) string { return filepath.Join(f.dir, string(id)) }

func (f *folders) has(id seatID) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	_, found := f.lastUsed[id]
	return found
}

func (f *folders) hasRoom() bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	_, spare := f.unusedFor(f.limits.KeptAtLeast)
	return spare || len(f.lastUsed) < f.limits.StoredGuests
}

// take keeps a folder from being forgotten until giveBack.
func (f *folders) take(id seatID) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if _, found := f.lastUsed[id]; !found && len(f.lastUsed) >= f.limits.StoredGuests {
		oldest, spare := f.unusedFor(f.limits.KeptAtLeast)
		if !spare {
			return ErrFull
		}
		if err := f.forget(oldest); err != nil {
			return err
		}
	}
	f.lastUsed[id] = time.Time{}
	return nil
}

func (f *folders) giveBack(id seatID) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.lastUsed[id] = time.Now()
	_ = os.Chtimes(f.path(id), time.Time{}, time.Now()) // else the next start goes by the folder's last change
}

// unusedFor finds the folder that has been out of use longest, if that is at least age.
func (f *folders) unusedFor(age time.Duration) (oldest seatID, found bool) {
	before := time.Now().Add(-age)
	for id, used := range f.lastUsed {
		if !used.IsZero() && !used.After(before) {
			oldest, before, found = id, used, true
		}
	}
	return oldest, found
}

func (f *folders) forget(id seatID) error {
	delete(f.lastUsed, id)
	return os.RemoveAll(f.path(id))
}

func (f *folders) forgetOld() (err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for id, used := range f.lastUsed {
		if !used.IsZero() && time.Since(used) >= f.limits.KeptFor {
			err = errors.Join(err, f.forget(id))
		}
	}
	return err
}

func (f *folders) isFull(id seatID) bool {
	info, err := os.Stat(filepath.Join(f.path(id), store.FileName))
	return err == nil && info.Size() >= f.limits.StoredBytes
}

func (h *Host) forgetOldGames() {
	for hourly := time.Tick(time.Hour); ; {
		if err := h.folders.forgetOld(); err != nil {
			h.Log.Error("can't delete a guest's old games", "err", err)
		}
		select {
		case <-hourly:
		case <-h.ctx.Done():
			return
		}
	}
}
