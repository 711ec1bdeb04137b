// Package pack loads packs: the folders that teach the engine a trade.
package pack

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/plumb-agent/plumb/internal/suggest"
)

const (
	manifestFile = "pack.yaml"
	maxFiles     = 5000
	maxBytes     = 64 << 20
)

var folders = []string{"scenarios", "knowledge"}

// Source is a pack's files. A run stores its sources, so that editing a pack never changes a run that has begun.
type Source struct {
	Origin string            `json:"origin"` // the folder or built-in name, for messages
	Files  map[string][]byte `json:"files"`
}

// Read takes the files that make up the pack in fsys.
func Read(origin string, fsys fs.FS) (Source, error) {
	source := Source{Origin: origin, Files: map[string][]byte{}}
	left := int64(maxBytes)
	take := func(name string) error {
		file, err := fsys.Open(name)
		if err != nil {
			return err
		}
		defer file.Close()
		data, err := io.ReadAll(io.LimitReader(file, left+1))
		source.Files[name] = data
		if left -= int64(len(data)); left < 0 || len(source.Files) > maxFiles {
			return fmt.Errorf("more than %d files or %d MiB; move what is not part of the pack elsewhere", maxFiles, maxBytes>>20)
		}
		return err
	}
	err := take(manifestFile)
	if errors.Is(err, fs.ErrNotExist) {
		return source, fmt.Errorf("%s has no %s; name a pack's folder, or write one with `plumb init`", origin, manifestFile)
	}
	if err == nil {
		err = checkFolders(fsys)
	}
	for _, dir := range folders {
		err = errors.Join(err, fs.WalkDir(fsys, dir, func(name string, entry fs.DirEntry, err error) error {
			switch {
			case errors.Is(err, fs.ErrNotExist):
				return nil
			case err != nil:
				return err
			case isLitter(entry.Name()) && entry.IsDir():
				return fs.SkipDir
			case isLitter(entry.Name()) || entry.IsDir():
				return nil
			}
			return take(name)
		}))
	}
	if err != nil {
		return source, fmt.Errorf("read pack %s: %w", origin, err)
	}
	return source, nil
}

// checkFolders refuses a folder whose name is nearly right, since nothing in it would be read.
func checkFolders(fsys fs.FS) error {
	entries, err := fs.ReadDir(fsys, ".")
	for _, entry := range entries {
		near := suggest.Near(entry.Name(), folders, 1)
		if !entry.IsDir() || len(near) == 0 {
			continue
		}
		if _, missing := fs.Stat(fsys, near[0]); missing != nil {
			return fmt.Errorf("the folder %s is not read; rename it to %s", entry.Name(), near[0])
		}
	}
	return err
}

// isLitter recognises what editors and file managers leave in a folder, and notes for authors.
func isLitter(name string) bool {
	name = strings.ToLower(name)
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") || strings.HasPrefix(name, "readme") ||
		strings.HasSuffix(name, "~") || strings.HasSuffix(name, ".bak") || name == "thumbs.db" || name == "desktop.ini"
}

func (s Source) under(dir string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s.Files)), func(name string) bool { return !strings.HasPrefix(name, dir+"/") })
}

func (s Source) label(name string) string { return path.Join(s.Origin, name) }

func (s Source) requireYAML(name string) error {
	if ext := strings.ToLower(path.Ext(name)); ext != ".yaml" && ext != ".yml" {
		return fmt.Errorf("%s: only .yaml files are read in this folder; rename it or move it out", s.label(name))
	}
	return nil
}
