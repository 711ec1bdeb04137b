package toolbox

import (
	"bytes"
	"encoding/json"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
)

// compact returns JSON without its spacing, or "" if data is not JSON. Keys keep their
// order and numbers their digits. Printable characters written as \uXXXX are spelt out:
// Python escapes all Chinese so, and a model could neither afford nor quote it.
func compact(data []byte) string {
	var buf bytes.Buffer
	if json.Compact(&buf, data) != nil {
		return ""
	}
	rest := strings.ToValidUTF8(buf.String(), "\uFFFD")
	var out strings.Builder
	out.Grow(len(rest))
	for {
		i := strings.IndexByte(rest, '\\')
		if i < 0 {
			out.WriteString(rest)
			return out.String()
		}
		out.WriteString(rest[:i])
		rest = rest[i:]
		r, size := escapedRune(rest)
		if utf16.IsSurrogate(r) {
			low, _ := escapedRune(rest[size:])
			if pair := utf16.DecodeRune(r, low); pair != unicode.ReplacementChar {
				r, size = pair, 2*size
			}
		}
		if unicode.IsGraphic(r) && r != '"' && r != '\\' {
			out.WriteRune(r)
		} else {
			out.WriteString(rest[:size])
		}
		rest = rest[size:]
	}
}

// escapedRune reads \uXXXX at the start of valid JSON text. For any other escape it returns 0 and 2.
func escapedRune(text string) (r rune, size int) {
	const length = len(`\uXXXX`)
	if !strings.HasPrefix(text, `\u`) {
		return 0, 2
	}
	code, _ := strconv.ParseUint(text[2:length], 16, 16)
	return rune(code), length
}

// quote returns text as a JSON string.
func quote(text string) string {
	data, _ := json.Marshal(text) // a string always can be
	return compact(data)
}
