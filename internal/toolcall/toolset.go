package toolcall

import (
	"regexp"
	"slices"
	"strings"
)

// nameDecoration is what dialects put around a name: functions.x:0, x.call.
var nameDecoration = regexp.MustCompile(`^(functions?|tools?|default_api)\.|:\d+$|\.call$`)

// toolset answers the parser's questions about the tools on offer.
type toolset struct {
	byName  map[string]Tool
	schemas map[string]schema // read on first use
}

func newToolset(tools []Tool) toolset {
	set := toolset{byName: make(map[string]Tool, len(tools)), schemas: map[string]schema{}}
	for _, t := range tools {
		set.byName[t.Name] = t
	}
	return set
}

// plain gives a name as written without its dialect's decoration.
func (s toolset) plain(written string) string {
	if _, exact := s.byName[written]; exact {
		return written
	}
	name := strings.TrimFunc(written, func(c rune) bool { return isSpace(c) || isQuote(c) || strings.ContainsRune("`【】", c) })
	if _, exact := s.byName[name]; exact || !strings.ContainsAny(name, ".:") {
		return name
	}
	return nameDecoration.ReplaceAllString(name, "")
}

func (s toolset) has(written string) bool {
	_, found := s.byName[s.plain(written)]
	return found
}

// begins reports whether text is the start of a tool's name.
func (s toolset) begins(text string) bool {
	for name := range s.byName {
		if strings.HasPrefix(name, text) {
			return true
		}
	}
	return false
}

func (s toolset) schema(written string) schema {
	name := s.plain(written)
	found, read := s.schemas[name]
	if !read {
		found = schemaOf(s.byName[name])
		s.schemas[name] = found
	}
	return found
}

// declares reports whether all of keys are parameters of the tool.
func (s toolset) declares(name string, keys ...*value) bool {
	names := s.schema(name).names()
	return !slices.ContainsFunc(keys, func(key *value) bool { return !slices.Contains(names, key.text) })
}

// filled reports whether the tool has no parameter that arguments lacks.
func (s toolset) filled(name string, arguments *value) bool {
	parameters := s.schema(name)
	open := parameters.first("additionalProperties")
	return s.has(name) && (open.kind == absent || open.text == "false") &&
		!slices.ContainsFunc(parameters.names(), func(key string) bool { return arguments.get(key).kind == absent })
}
