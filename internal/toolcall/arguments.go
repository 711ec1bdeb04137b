package toolcall

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"
)

const maxEncodings = 3

// Arguments reads the argument text of a native call as leniently as Parse
// would. No text means no arguments. The error is a sentence for the model.
func Arguments(raw string) (json.RawMessage, error) {
	arguments, err := readArguments(raw)
	switch {
	case errors.Is(err, errCut):
		return nil, errors.New("the arguments are cut off; write the call again in full")
	case err != nil:
		return nil, errors.New("the arguments are not one valid JSON object; write the call again")
	}
	return arguments, nil
}

func readArguments(raw string) (json.RawMessage, error) {
	if len(raw) > maxReplyBytes {
		return nil, errBroken
	}
	p := newParser(raw+"\n", toolset{})
	pos := skipSpace(p.src, 0)
	if marker := fenceAt(p.src, pos); marker != "" {
		pos, p.fenced = skipWhile(p.src, pos+len(marker), isWordRune), true
		if endsReply(p.src, pos) {
			return nil, errCut
		}
	}
	// Some servers send {} before the arguments, or send them twice.
	none := emptyObject().json()
	arguments := none
	for !endsReply(p.src, pos) && tagAt(p.src, skipSpace(p.src, pos)).role != turnRole {
		v, end, err := readValue(p.src, pos)
		if err == nil {
			v, err = asArguments(v)
		}
		if err != nil {
			return nil, err
		}
		if next := v.json(); bytes.Equal(arguments, none) {
			arguments = next
		} else if !bytes.Equal(next, none) && !bytes.Equal(next, arguments) {
			return nil, errBroken
		}
		pos = p.pastClosers(end)
	}
	return arguments, nil
}

// asArguments gives the object that v is, or holds as text.
func asArguments(v *value) (*value, error) {
	for range maxEncodings {
		if v.kind != str {
			break
		}
		if strings.TrimSpace(v.text) == "" {
			return emptyObject(), nil
		}
		inner, end, err := readValue(v.text+"\n", 0)
		if err != nil {
			return nil, err
		}
		if !endsReply(v.text, min(end, len(v.text))) {
			return nil, errBroken
		}
		v = inner
	}
	switch {
	case v.kind == object:
		return v, nil
	case v.isNull(), v.kind == array && len(v.items) == 0:
		return emptyObject(), nil
	}
	return nil, errBroken
}

// FirstObject gives the first whole JSON object in a reply, outside thinking,
// read leniently. It never gives a piece of a larger object that is broken or cut off.
func FirstObject(reply string) (json.RawMessage, bool) {
	if len(reply) > maxReplyBytes {
		return nil, false
	}
	p := newParser(reply, toolset{})
	var first json.RawMessage
	for p.pos < len(reply) && p.effort >= 0 && (first == nil || !p.thought) {
		c, size := narrowAt(reply, p.pos)
		thought := p.thought
		switch {
		case c == '{':
			v, end, err := p.readValue(p.pos)
			switch {
			case err == nil && first == nil:
				first = v.json()
			case err != nil && len(v.keys) > 0:
				if p.draftEnds(end) {
					first = nil
					continue
				}
				end = max(end, pastBraces(reply, p.pos))
			case err != nil:
				end = p.pos + size
			}
			p.pos, p.fresh = end, false
		case strings.ContainsRune("<[◁", c) && opensThinking(reply[p.pos:]) && first != nil:
			return first, true
		case strings.ContainsRune("<[◁", c) && p.thinking():
			if !thought {
				first = nil
			}
		default:
			p.pos += max(size, 1)
			p.fresh = c == '\n' || p.fresh && isSpace(c)
		}
	}
	return first, first != nil
}

// pastBraces finds where the brace at pos is balanced, for text that is not JSON.
func pastBraces(src string, pos int) int {
	depth := 0
	for i, c := range src[pos:] {
		switch c {
		case '{', '｛':
			depth++
		case '}', '｝':
			if depth--; depth == 0 {
				return pos + i + len(string(c))
			}
		}
	}
	return len(src)
}
