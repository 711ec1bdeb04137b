package model

import (
	"encoding/json"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

const escapeBytes = len(`\ud83d`)

// text joins the pieces of a JSON string. A piece may end inside a UTF-8
// sequence or between two surrogates, so its end stays undecoded until the rest arrives.
type text struct {
	whole strings.Builder
	held  string
}

// add returns the characters that piece completes.
func (t *text) add(piece gjson.Result) string {
	escaped := t.held + escapedText(piece)
	end := completeUpTo(escaped)
	t.held = escaped[end:]
	return t.write(escaped[:end])
}

// flush gives up waiting for the rest of a character.
func (t *text) flush() string {
	held := t.held
	t.held = ""
	return t.write(held)
}

func (t *text) write(escaped string) string {
	decoded := unescape(escaped)
	t.whole.WriteString(decoded)
	return decoded
}

func (t *text) String() string { return t.whole.String() }

// escapedText is what stands between the quotes of a string; "" for other values.
func escapedText(value gjson.Result) string {
	if value.Type != gjson.String {
		return ""
	}
	return value.Raw[1 : len(value.Raw)-1]
}

func unescape(escaped string) string {
	if !strings.Contains(escaped, `\`) && utf8.ValidString(escaped) {
		return escaped
	}
	var decoded string
	_ = json.Unmarshal([]byte(`"`+escaped+`"`), &decoded) // it came from valid JSON
	return decoded
}

// completeUpTo is the length of escaped without a last, unfinished character.
func completeUpTo(escaped string) int {
	for start := len(escaped) - 1; start >= 0 && start > len(escaped)-utf8.UTFMax; start-- {
		if utf8.RuneStart(escaped[start]) {
			if !utf8.FullRuneInString(escaped[start:]) {
				return start
			}
			break
		}
	}
	start := len(escaped) - escapeBytes
	if start < 0 || !isHighSurrogate(escaped[start:]) {
		return len(escaped)
	}
	if backslashes := start - len(strings.TrimRight(escaped[:start], `\`)); backslashes%2 == 1 {
		return len(escaped) // its backslash is itself escaped
	}
	return start
}

func isHighSurrogate(escape string) bool {
	return strings.HasPrefix(escape, `\u`) && strings.ContainsAny(escape[2:3], "dD") && strings.ContainsAny(escape[3:4], "89abAB")
}
