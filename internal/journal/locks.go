package journal

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/gofrs/flock"
)

const lockSuffix = ".lock"

// ownerLocks tells live owners from dead ones. Each owner keeps a file of its own locked, and the
// system unlocks it when the process dies. Names are random and never used twice, so nobody
// competes for a lock, and probes, which share it, disturb neither each other nor a claim.
type ownerLocks struct {
	dir   string
	swept sync.Once
	mu    sync.Mutex
	held  map[Owner]*flock.Flock
}

func newOwnerLocks(dir string) *ownerLocks {
	return &ownerLocks{dir: dir, held: map[Owner]*flock.Flock{}}
}

// take locks a new file. It must be called inside a write transaction,
// which keeps another process's sweep from meeting the file before it is locked.
func (l *ownerLocks) take() (*flock.Flock, error) {
	l.swept.Do(l.sweep)
	lock := flock.New(l.path(NewID()+lockSuffix), flock.SetPermissions(fileMode))
	return lock, lock.Lock()
}

// sweep removes the files of killed owners. One that stays does no harm.
func (l *ownerLocks) sweep() {
	entries, _ := os.ReadDir(l.dir)
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), lockSuffix) {
			_, _ = l.reap(entry.Name())
		}
	}
}

// reap removes the file unless its owner is alive.
func (l *ownerLocks) reap(name string) (alive bool, err error) {
	if alive, err = l.alive(name); !alive && err == nil {
		_ = os.Remove(l.path(name)) // a released owner has removed it already
	}
	return alive, err
}

func (l *ownerLocks) alive(name string) (bool, error) {
	probe := flock.New(l.path(name), flock.SetFlag(os.O_RDONLY))
	free, err := probe.TryRLock()
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return false, nil
	case err != nil:
		return false, err
	}
	return !free, probe.Close()
}

func (l *ownerLocks) path(name string) string { return filepath.Join(l.dir, filepath.Base(name)) }

func (l *ownerLocks) keep(owner Owner, lock *flock.Flock) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.held[owner] = lock
}

func (l *ownerLocks) holds(owner Owner) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.held[owner] != nil
}

func (l *ownerLocks) drop(owner Owner) error {
	l.mu.Lock()
	lock := l.held[owner]
	delete(l.held, owner)
	l.mu.Unlock()
	return discard(lock)
}

func (l *ownerLocks) dropAll() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	var err error
	for _, lock := range l.held {
		err = errors.Join(err, discard(lock))
	}
	clear(l.held)
	return err
}

// discard unlocks and removes a lock, if there is one.
func discard(lock *flock.Flock) error {
	if lock == nil {
		return nil
	}
	err := lock.Close()
	_ = os.Remove(lock.Path()) // Windows refuses while a probe has it open; a later sweep gets it
	return err
}
