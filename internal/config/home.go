package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/adrg/xdg"
	"github.com/gofrs/flock"
)

// Home is where a device keeps its files.
type Home struct {
	Dir        string // the key, the enrolment and the games
	ConfigFile string
}

// FindHome keeps everything in dir or, if that is "", in the system's usual places.
func FindHome(dir string) Home {
	if dir != "" {
		return Home{Dir: dir, ConfigFile: filepath.Join(dir, "config.toml")}
	}
	return Home{
		Dir:        filepath.Join(xdg.DataHome, "pawnterm"),
		ConfigFile: filepath.Join(xdg.ConfigHome, "pawnterm", "config.toml"),
	}
}

// KeyFile is the path of the device key.
func (h Home) KeyFile() string { return filepath.Join(h.Dir, "device_key") }

// EnrolmentFile is the path of what `join` writes.
func (h Home) EnrolmentFile() string { return filepath.Join(h.Dir, "enrolment.json") }

// createOnce writes a file unless it is there. Of processes that race, one wins.
func createOnce(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(filepath.Dir(path), "home.lock"))
	if err := lock.Lock(); err != nil {
		return fmt.Errorf("lock %s: %w", lock.Path(), err)
	}
	defer lock.Close()
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return replaceFile(path, content)
}

// replaceFile leaves the old file or the whole new one, with mode 0600, whenever
// the power fails.
func replaceFile(path string, content []byte) error {
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(dir, filepath.Base(path)+".*.tmp")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.Write(content)
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	if err := os.Rename(draft.Name(), path); err != nil {
		return err
	}
	folder, err := os.Open(dir)
	if err != nil {
		return err
	}
	_ = folder.Sync() // Windows can't sync a folder
	return folder.Close()
}
