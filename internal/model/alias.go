package model

import (
	"fmt"
	"hash/crc32"
	"strings"
	"unicode/utf8"
)

const (
	maxNameBytes = 64
	hashBytes    = len("_01234567")
)

// aliases give each tool a name that every endpoint accepts: at most 64 ASCII
// letters, digits, "_" and "-", with no digit or "-" first.
type aliases struct {
	toWire, fromWire map[string]string
}

func newAliases(tools []Tool, history []Message) *aliases {
	var names []string
	for _, tool := range tools {
		names = append(names, tool.Name)
	}
	for _, m := range history {
		for _, call := range m.Calls {
			names = append(names, call.Name)
		}
	}
	a := &aliases{toWire: map[string]string{}, fromWire: map[string]string{}}
	// Acceptable names go first, so that no alias displaces one.
	for _, name := range names {
		if len(name) <= maxNameBytes && plainName(name) == name {
			a.toWire[name], a.fromWire[name] = name, name
		}
	}
	for _, name := range names {
		if _, done := a.toWire[name]; !done {
			alias := a.unused(name)
			a.toWire[name], a.fromWire[alias] = alias, name
		}
	}
	return a
}

func (a *aliases) unused(name string) string {
	alias := plainName(name)
	stem := alias[:min(len(alias), maxNameBytes-hashBytes)]
	// A name that loses its letters or its end gets a hash, whatever other tools there are.
	lossy := len(alias) > maxNameBytes || utf8.RuneCountInString(name) < len(name)
	for hash := crc32.ChecksumIEEE([]byte(name)); ; hash++ {
		if _, taken := a.fromWire[alias]; !taken && !lossy {
			return alias
		}
		alias, lossy = fmt.Sprintf("%s_%08x", stem, hash), false
	}
}

// original undoes an alias. A name that the model made up stays as it is.
func (a *aliases) original(alias string) string {
	if name, ok := a.fromWire[alias]; ok {
		return name
	}
	return alias
}

func plainName(name string) string {
	plain := strings.Map(func(r rune) rune {
		switch c := byte(r); {
		case r >= utf8.RuneSelf:
			return -1
		case isLower(c), isUpper(c), isDigit(c), c == '-':
			return r
		}
		return '_'
	}, name)
	if plain == "" || isDigit(plain[0]) || plain[0] == '-' {
		return strings.TrimSuffix("tool_"+plain, "_")
	}
	return plain
}
