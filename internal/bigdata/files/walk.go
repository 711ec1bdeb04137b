package files

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/plumb-agent/plumb/internal/bigdata/platform"
)

const (
	maxNames    = 1_000_000 // read or tried by one walk
	listBatch   = 32        // small, since a walk often needs only the first log of a folder
	hugeFolder  = 5_000     // past this many names, guessing recent dates is cheaper than listing
	daysGuessed = 400
	gzipSuffix  = ".gz"
)

// logFile is a file that fits the pattern.
type logFile struct {
	path string // below the pattern's fixed folder
	values
}

// walk visits the logs that agree with want, taking folders of newer dates first.
// It lists a folder only where the wanted values do not spell the name.
type walk struct {
	*connector
	splitter
	want   values
	needed func(*values) bool // false prunes what lies below these values
	visit  func(logFile)

	names  int
	visits int
	gap    error // why some logs may have been missed
}

// folder is one that is still to be entered.
type folder struct {
	logFile
	steps []step
}

func (w *walk) run(ctx context.Context) error {
	if _, err := fs.Stat(w.logs, "."); err != nil {
		w.gap = fmt.Errorf("the log folder %s cannot be read (%w); correct the logs setting", w.logDir, reason(err))
		return nil
	}
	w.enter(ctx, folder{logFile{path: "."}, w.pattern.steps})
	return ctx.Err()
}

func (w *walk) goesOn(ctx context.Context, v *values) bool {
	if w.names > w.maxNames {
		w.gap = fmt.Errorf("the search of %s stopped after %d names; give each task or date a folder of its own, or move old logs away", w.logDir, w.maxNames)
		return false
	}
	return ctx.Err() == nil && w.needed(v)
}

func (w *walk) enter(ctx context.Context, dir folder) {
	if !w.goesOn(ctx, &dir.values) {
		return
	}
	inside, spelt := w.try(dir, &w.want)
	if !spelt {
		inside = w.list(ctx, dir)
	}
	slices.SortFunc(inside, func(a, b folder) int {
		return cmp.Or(cmp.Compare(b.period(), a.period()), cmp.Compare(a.path, b.path))
	})
	for _, next := range inside {
		w.enter(ctx, next)
	}
}

// try looks for the names that want spells, if it spells them.
func (w *walk) try(dir folder, want *values) (inside []folder, spelt bool) {
	for _, s := range dir.steps {
		names, spelt := spell(s, &dir.values, want)
		if !spelt {
			return nil, false
		}
		for _, name := range names {
			w.names++
			info, err := fs.Stat(w.logs, path.Join(dir.path, name))
			if err != nil {
				w.missed(dir.path, err)
				continue
			}
			inside = w.consider(inside, dir, s, name, info.Mode())
		}
	}
	return inside, true
}

func (w *walk) list(ctx context.Context, dir folder) (inside []folder) {
	file, err := w.logs.Open(dir.path)
	if err != nil {
		w.missed(dir.path, err)
		return nil
	}
	defer file.Close()
	lister, ok := file.(fs.ReadDirFile)
	for read, guessed := 0, false; ok && w.goesOn(ctx, &dir.values); {
		entries, err := lister.ReadDir(listBatch)
		for _, entry := range entries {
			for _, s := range dir.steps {
				inside = w.consider(inside, dir, s, entry.Name(), entry.Type())
			}
		}
		if err != nil {
			if !errors.Is(err, io.EOF) {
				w.gap = fmt.Errorf("%s cannot be listed: %w", path.Join(w.logDir, dir.path), reason(err))
			}
			break
		}
		w.names += len(entries)
		if read += len(entries); read > hugeFolder && !guessed {
			if guessed = true; w.guessDates(ctx, dir) {
				break
			}
		}
	}
	return inside
}

// guessDates tries the recent dates in a folder whose names lack only the date, and reports whether it found a log.
func (w *walk) guessDates(ctx context.Context, dir folder) bool {
	before, want := w.visits, w.want
	tomorrow := time.Now().In(w.zone).AddDate(0, 0, 1)
	for back := range daysGuessed {
		want[dateField] = tomorrow.AddDate(0, 0, -back).Format(platform.DateLayout)
		inside, spelt := w.try(dir, &want)
		if !spelt {
			return false
		}
		for _, next := range inside {
			w.enter(ctx, next)
		}
	}
	return w.visits > before
}

// consider visits a file that fits the step, or adds a folder that does to inside.
func (w *walk) consider(inside []folder, dir folder, s step, name string, mode fs.FileMode) []folder {
	v, ok := w.fit(s, name, dir.values)
	if !ok || !v.agrees(&w.want) || !w.needed(&v) {
		return inside
	}
	found := logFile{path.Join(dir.path, name), v}
	if mode&fs.ModeSymlink != 0 {
		info, err := fs.Stat(w.logs, found.path)
		if err != nil {
			w.missed(found.path, err)
			return inside
		}
		mode = info.Mode()
	}
	switch {
	case s.next != nil && mode.IsDir():
		return append(inside, folder{found, s.next})
	case s.next == nil && mode.IsRegular():
		w.visits++
		w.visit(found)
	}
	return inside
}

func (w *walk) fit(s step, name string, have values) (values, bool) {
	hidden := strings.HasPrefix(name, ".") && s.parts[0].field != literal
	namesTask := slices.ContainsFunc(s.parts, func(p part) bool { return p.field == taskField })
	if hidden || namesTask && !strings.Contains(name, w.want[taskField]) || !utf8.ValidString(name) {
		return have, false
	}
	if plain, zipped := strings.CutSuffix(name, gzipSuffix); zipped && s.next == nil {
		if v, ok := w.split(s.parts, plain, have); ok {
			return v, true
		}
	}
	return w.split(s.parts, name, have)
}

// missed records a refusal. Other errors only say that no file has, or can have, this name.
func (w *walk) missed(name string, err error) {
	if errors.Is(err, fs.ErrPermission) {
		w.gap = fmt.Errorf("%s cannot be read (%w); let this user read it", path.Join(w.logDir, name), reason(err))
	}
}

// reason drops the path from a file error, for messages that name the place themselves.
func reason(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
