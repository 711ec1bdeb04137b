package yamlfile

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strconv"
	"unicode/utf8"
)

var (
	jsonStringOrComment = regexp.MustCompile(`"(?:[^"\\\n]|\\.)*"|//[^\n]*|(?s:/\*.*?\*/)`)
	jsonStringOrComma   = regexp.MustCompile(`"(?:[^"\\\n]|\\.)*"|,\s*[}\]]`)
)

// fromJSON respells a JSON object as YAML with the same lines, and leaves other text alone. YAML
// lacks some of what editors write in JSON: comments, tabs in any place, and emoji as two escapes.
func fromJSON(data []byte) []byte {
	text := bytes.TrimPrefix(data, []byte("\uFEFF"))
	if start := bytes.TrimSpace(text); len(start) == 0 || (start[0] != '{' && start[0] != '/') {
		return data
	}
	text = jsonStringOrComment.ReplaceAllFunc(text, func(match []byte) []byte {
		if match[0] == '"' {
			return match
		}
		return bytes.Repeat([]byte("\n"), bytes.Count(match, []byte("\n")))
	})
	text = jsonStringOrComma.ReplaceAllFunc(text, func(match []byte) []byte { return bytes.TrimPrefix(match, []byte(",")) })
	if !json.Valid(text) || !utf8.Valid(text) {
		return data
	}
	text = jsonStringOrComment.ReplaceAllFunc(text, func(match []byte) []byte {
		var s string
		_ = json.Unmarshal(match, &s) // the whole is valid
		return strconv.AppendQuote(nil, s)
	})
	return bytes.ReplaceAll(text, []byte("\t"), []byte(" "))
}
