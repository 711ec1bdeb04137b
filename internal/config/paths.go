package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// locate gives settings that know their file and folders, and nothing else yet.
func locate(path string) (*Settings, error) {
	home, err := dataFolder()
	if err != nil {
		return nil, err
	}
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, fmt.Errorf("find the current folder: %w", err)
	}
	if path == "" {
		return &Settings{Dir: absolute, Home: home}, nil
	}
	return &Settings{Path: absolute, Dir: filepath.Dir(absolute), Home: home}, nil
}

// findFile gives the first settings file that is there, readable or not, or "".
func findFile() string {
	candidates := []string{fileName}
	if home, err := dataFolder(); err == nil {
		candidates = append(candidates, filepath.Join(home, fileName))
	}
	for _, path := range candidates {
		if _, err := os.Lstat(path); err == nil {
			return path
		}
	}
	return ""
}

func dataFolder() (string, error) {
	folder := os.Getenv("PLUMB_HOME")
	if folder == "" {
		folder = filepath.Join(userDataFolder(), "plumb")
	}
	folder, err := expandTilde(folder)
	if err != nil {
		return "", errors.New("there is no home folder to keep data in; set PLUMB_HOME to a full path")
	}
	return filepath.Abs(folder)
}

func userDataFolder() string {
	variable, otherwise := "XDG_DATA_HOME", "~/.local/share"
	switch runtime.GOOS {
	case "windows":
		variable, otherwise = "LOCALAPPDATA", "~/AppData/Local"
	case "darwin":
		otherwise = "~/Library/Application Support"
	}
	if folder := os.Getenv(variable); filepath.IsAbs(folder) {
		return folder
	}
	return otherwise
}

// resolve makes a path from the file absolute.
func (s *Settings) resolve(path string) (string, error) {
	path, err := expandTilde(path)
	if filepath.IsAbs(path) {
		return filepath.Clean(path), err
	}
	return filepath.Join(s.Dir, path), err
}

func expandTilde(path string) (string, error) {
	rest, found := strings.CutPrefix(path, "~")
	if !found || (rest != "" && !os.IsPathSeparator(rest[0])) {
		return path, nil
	}
	home, err := userHome()
	return filepath.Join(home, rest), err
}

func userHome() (string, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("the home folder is unknown (%w); write the full path", err)
	}
	return home, nil
}

func hasSlash(path string) bool { return strings.Contains(filepath.ToSlash(path), "/") }

func (s *Settings) exists(path string) bool {
	path, _ = s.resolve(path)
	_, err := os.Stat(path)
	return !errors.Is(err, fs.ErrNotExist)
}
