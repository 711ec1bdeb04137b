package journal

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

var statuses = []Status{Running, Interrupted, Cancelled, Answered, Partial, Failed, NeedsInput, NeedsApproval}

func (s *sqliteStore) Create(ctx context.Context, run Run, first Event) (Owner, error) {
	if run.ID == "" {
		return Owner{}, errors.New("a new run needs an id")
	}
	return s.own(ctx, func(tx *sql.Tx, lock string) (Owner, error) {
		owner := Owner{Run: run.ID, Number: 1}
		created := microsOrNow(run.Created)
		var position int64
		err := tx.QueryRowContext(ctx, `
			INSERT INTO runs (id, conversation, question, status, format, created, updated, owner, owner_lock)
			VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING position`,
			run.ID, run.Conversation, run.Question, Running, cmp.Or(run.Format, Format), created, created, owner.Number, lock,
		).Scan(&position)
		if isDuplicate(err) {
			return owner, fmt.Errorf("run %q exists already", run.ID)
		}
		if err != nil {
			return owner, err
		}
		return owner, insertEvents(ctx, tx, run.ID, position, []Event{first})
	})
}

func (s *sqliteStore) Claim(ctx context.Context, id string) (Owner, error) {
	return s.own(ctx, func(tx *sql.Tx, lock string) (Owner, error) {
		row, err := readableRun(ctx, tx, id)
		if err != nil {
			return Owner{}, err
		}
		alive, err := s.locks.reap(row.lock)
		if err != nil {
			return Owner{}, err
		}
		if alive {
			return Owner{}, fmt.Errorf("run %q is %w; wait for it, or stop the plumb that has it", id, ErrBusy)
		}
		owner := Owner{Run: id, Number: row.owner + 1}
		_, err = tx.ExecContext(ctx, `UPDATE runs SET owner = ?, owner_lock = ? WHERE position = ?`, owner.Number, lock, row.position)
		return owner, err
	})
}

// own takes a lock, and keeps it if record, which writes its name into a run, is committed.
func (s *sqliteStore) own(ctx context.Context, record func(tx *sql.Tx, lock string) (Owner, error)) (Owner, error) {
	var owner Owner
	var lock *flock.Flock
	err := s.write(ctx, func(tx *sql.Tx) (err error) {
		if lock, err = s.locks.take(); err != nil {
			return err
		}
		owner, err = record(tx, filepath.Base(lock.Path()))
		return err
	})
	if err != nil {
		return Owner{}, errors.Join(err, discard(lock))
	}
	s.locks.keep(owner, lock)
	return owner, nil
}

func (s *sqliteStore) Append(ctx context.Context, owner Owner, status Status, events ...Event) error {
	if !slices.Contains(statuses, status) {
		return fmt.Errorf("run %q: unknown status %q", owner.Run, status)
	}
	return s.write(ctx, func(tx *sql.Tx) error {
		var position int64
		err := tx.QueryRowContext(ctx, `UPDATE runs SET status = ?, updated = max(updated, ?) WHERE id = ? AND owner = ? RETURNING position`,
			status, time.Now().UnixMicro(), owner.Run, owner.Number).Scan(&position)
		if errors.Is(err, sql.ErrNoRows) || !s.locks.holds(owner) {
			return fmt.Errorf("run %q is %w", owner.Run, ErrSuperseded)
		}
		if err != nil {
			return err
		}
		return insertEvents(ctx, tx, owner.Run, position, events)
	})
}

// Release writes nothing, so it works on a full disk too.
func (s *sqliteStore) Release(_ context.Context, owner Owner) error {
	return s.explain(s.locks.drop(owner))
}

func insertEvents(ctx context.Context, tx *sql.Tx, id string, position int64, events []Event) error {
	var seq int64
	if err := tx.QueryRowContext(ctx, `SELECT coalesce(max(seq), 0) FROM events WHERE run = ?`, position).Scan(&seq); err != nil {
		return err
	}
	for _, event := range events {
		seq++
		switch {
		case event.Seq != seq:
			return fmt.Errorf("run %q: the next event is number %d, not %d", id, seq, event.Seq)
		case event.Kind == "":
			return fmt.Errorf("run %q: event %d has no kind", id, seq)
		case len(event.Data) > 0 && !json.Valid(event.Data):
			return fmt.Errorf("run %q: the data of event %d is not JSON", id, seq)
		}
		_, err := tx.ExecContext(ctx, `INSERT INTO events (run, seq, kind, key, at, data) VALUES (?, ?, ?, ?, ?, ?)`,
			position, seq, event.Kind, event.Key, microsOrNow(event.At), string(event.Data))
		if isDuplicate(err) {
			return fmt.Errorf("run %q has a %s event with the key %q already", id, event.Kind, event.Key)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// write runs change in a transaction, during which no other process writes.
func (s *sqliteStore) write(ctx context.Context, change func(*sql.Tx) error) error {
	tx, err := s.writer.BeginTx(ctx, nil)
	if err == nil {
		defer func() { _ = tx.Rollback() }() // does nothing after a commit
		if err = change(tx); err == nil {
			err = tx.Commit()
		}
	}
	if err != nil && ctx.Err() != nil {
		return ctx.Err() // the driver has several ways of saying so
	}
	return s.explain(err)
}

func isDuplicate(err error) bool {
	fault, ok := errors.AsType[*sqlite.Error](err)
	return ok && fault.Code() == sqlite3.SQLITE_CONSTRAINT_UNIQUE
}

func microsOrNow(t time.Time) int64 {
	if t.IsZero() {
		t = time.Now()
	}
	return t.UnixMicro()
}
