package toolcall

import (
	"errors"
	"regexp"
	"slices"
	"strings"
)

// The keys of JSON that stands for a call.
var (
	nameKeys      = []string{"name", "tool", "tool_name", "toolName", "function", "function_name", "action"}
	argumentKeys  = []string{"arguments", "parameters", "args", "params", "input", "tool_input", "action_input"}
	wrapperKeys   = []string{"tool_calls", "tool_call", "function_call", "functionCall", "tool_use", "function"}
	sideKeys      = []string{"id", "type", "index", "role", "content", "thought"}
	envelopeKeys  = slices.Concat(nameKeys, argumentKeys, wrapperKeys, sideKeys)
	toolStyleName = regexp.MustCompile(`^[a-z][a-z0-9]*([_.-][a-z0-9]+|[A-Z][a-z0-9]+)+$`)
)

// envelopes gives the objects in v that should each name a tool, and whether v
// says outright that they are calls.
func envelopes(v *value) (found []*value, declared bool) {
	if v.kind == array {
		for _, item := range v.items {
			inner, says := envelopes(item)
			found, declared = append(found, inner...), declared || says
		}
		return found, declared
	}
	if inner := v.get(wrapperKeys...); inner.kind == object || inner.kind == array {
		found, _ = envelopes(inner)
		return found, v.get("function") != inner || inner.get("arguments").kind != absent
	}
	return []*value{v}, false
}

// unwrap reads calls from JSON that was read up to end, with the outcome err.
func (p *parser) unwrap(v *value, end int, err error) attempt {
	a := attempt{end: end}
	found, _ := envelopes(v)
	if len(found) == 1 && found[0] == v && errors.Is(err, errCut) && lacksOnlyBrace(v) && strings.HasSuffix(strings.TrimSpace(p.src), "}") {
		err = nil
	}
	for _, envelope := range found {
		a.name = ""
		if name := envelope.get(nameKeys...); name.kind == str && name.whole {
			a.name = p.tools.plain(name.text)
		}
		if err != nil {
			continue
		}
		arguments, fault := p.argumentsIn(envelope, a.name)
		if a.err = fault; fault != nil {
			return a
		}
		a.calls = append(a.calls, Call{a.name, arguments.json()})
	}
	if a.err = err; err == nil && len(a.calls) == 0 {
		a.err = errNameless
	}
	if a.err == nil && continues(p.src, end) {
		a.err = errBroken
	}
	return a
}

func lacksOnlyBrace(envelope *value) bool {
	arguments := envelope.get(argumentKeys...)
	return arguments.kind == object && arguments.whole && envelope.get(nameKeys...).whole
}

func (p *parser) argumentsIn(envelope *value, name string) (*value, error) {
	if name == "" {
		return nil, errNameless
	}
	named, given, beside := envelope.get(nameKeys...), envelope.get(argumentKeys...), emptyObject()
	for i, key := range envelope.keys {
		item := envelope.items[i]
		isSide := slices.Contains(sideKeys, key.text) && (given.kind != absent || !p.tools.declares(name, key))
		if item != given && !isSide && item != named {
			beside.add(key, item)
		}
	}
	if given.kind == absent {
		return beside, nil
	}
	if slices.ContainsFunc(beside.keys, func(key *value) bool { return p.tools.declares(name, key) }) {
		return nil, errBroken // some arguments inside and some outside
	}
	return asArguments(given)
}

// naked tells a call from data in JSON that has no markup around it.
func (p *parser) naked() bool {
	c, size := narrowAt(p.src, p.pos)
	if c != '{' && (c != '[' || !opensObject(p.src, skipSpace(p.src, p.pos+size))) {
		return false
	}
	v, end, err := p.readValue(p.pos)
	found, declared := envelopes(v)
	alone := !p.spoken && endsReply(p.src, skipAny(p.src, skipSpace(p.src, end), "`"))
	isCall := func(envelope *value) bool {
		name, arguments := envelope.get(nameKeys...).text, envelope.get(argumentKeys...)
		switch {
		case envelope.get("description").kind != absent && !p.tools.declares(name, stringValue("description")),
			arguments.get("properties").kind == object && arguments.get("type").text == "object" && envelope.get("arguments").kind == absent:
			return false // a tool's definition
		case declared:
			return true
		case p.tools.has(name) && arguments.kind == absent:
			flat, fault := p.argumentsIn(envelope, name)
			return fault == nil && p.tools.declares(name, flat.keys...) && (p.fresh || len(flat.keys) > 0)
		}
		return p.tools.has(name) || envelope.get("arguments").kind != absent && p.meansTool(name, alone)
	}
	switch {
	case slices.ContainsFunc(found, isCall), errors.Is(err, errCut) && p.fresh && p.beginsCall(found):
		return p.take(p.unwrap(v, end, err))
	case err != nil:
		return false
	case len(p.calls) > 0 && p.fresh:
		return p.invented()
	}
	p.keep(end)
	return true
}

// meansTool reports whether an unknown name in a weak dialect is a call all the
// same: among other calls, or as the whole reply, it is no use as an answer.
func (p *parser) meansTool(name string, alone bool) bool {
	return (alone || len(p.calls) > 0) && toolStyleName.MatchString(name)
}

// beginsCall reports whether JSON that was cut off has so far been nothing but a call.
func (p *parser) beginsCall(found []*value) bool {
	if len(found) == 0 {
		return true
	}
	name := found[0].get(nameKeys...)
	return p.tools.begins(name.text) && !slices.ContainsFunc(found[0].keys, func(key *value) bool {
		return !slices.Contains(envelopeKeys, key.text)
	})
}
