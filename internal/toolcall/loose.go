package toolcall

import (
	"encoding/json"
	"errors"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

const maxDepth = 200

var (
	errCut    = errors.New("cut off")
	errBroken = errors.New("malformed")

	drivePath = regexp.MustCompile(`^[A-Za-z]:\\[^\\]`)
)

// loose reads JSON as models write it: with curly or single quotes, full-width
// punctuation, bare words, Python's literals, comments and trailing commas.
// Valid JSON always reads as itself.
type loose struct {
	src string
	pos int
	// mixed lets a string end in another kind of quote than it began with.
	mixed bool
}

// readValue reads the value at pos. On an error it gives the part read so far,
// and where reading stopped.
func readValue(src string, pos int) (*value, int, error) {
	r := loose{src: src, pos: pos}
	v, err := r.value(0)
	// Never after a cut, when a quote inside the last string would pass for its end.
	if errors.Is(err, errBroken) && strings.ContainsAny(src[pos:r.pos], "“”＂") {
		again := loose{src: src, pos: pos, mixed: true}
		second, secondErr := again.value(0)
		if secondErr == nil {
			return second, again.pos, nil
		}
		r.pos = max(r.pos, again.pos)
	}
	return v, r.pos, err
}

// readAll reads text that should be one value and nothing else.
func readAll(text string) (*value, bool) {
	text += "\n" // so that a number at the end does not look cut off
	v, end, err := readValue(text, 0)
	return v, err == nil && skipSpace(text, end) == len(text)
}

// peek gives the next rune that counts, in its ASCII form, or a size of 0 at the end.
func (r *loose) peek() (c rune, size int) {
	for {
		r.pos = skipSpace(r.src, r.pos)
		rest := r.src[r.pos:]
		end := "\n"
		switch {
		case strings.HasPrefix(rest, "/*"):
			end = "*/"
		case !strings.HasPrefix(rest, "//") && !strings.HasPrefix(rest, "#") && rest != "/":
			return narrowAt(r.src, r.pos)
		}
		_, after, _ := strings.Cut(rest, end)
		r.pos = len(r.src) - len(after)
	}
}

func (r *loose) value(depth int) (*value, error) {
	c, size := r.peek()
	switch {
	case size == 0:
		return nothing, errCut
	case depth > maxDepth:
		return nothing, errBroken
	case c == '{':
		r.pos += size
		return r.container(object, '}', depth)
	case c == '[':
		r.pos += size
		return r.container(array, ']', depth)
	case c == '(' && depth > 0:
		r.pos += size
		return r.container(array, ')', depth)
	case isQuote(c):
		return r.quoted()
	}
	v, err := r.word()
	if err != nil {
		return v, err
	}
	switch v.text {
	case "true", "True", "false", "False":
		v.kind, v.text = literal, strings.ToLower(v.text)
	case "null", "None":
		v.kind, v.text = literal, "null"
	case "undefined", "NaN", "Infinity", "-Infinity":
		return nothing, errBroken
	default:
		if json.Valid([]byte(v.text)) {
			v.kind = literal
		}
	}
	return v, nil
}

// container reads members or items up to closer.
func (r *loose) container(k kind, closer rune, depth int) (*value, error) {
	v := &value{kind: k}
	for separated := true; ; {
		before := r.pos
		c, size := r.peek()
		switch {
		case size == 0:
			return v, errCut
		case c == closer:
			r.pos += size
			v.whole = true
			return v, nil
		case !separated && c == ',':
			r.pos += size
			separated = true
			continue
		case !separated && k == object && tagAt(r.src, r.pos).closesCall():
			v.whole = true // the model itself ended the call here, so only a brace is missing
			return v, nil
		case !separated && (!isQuote(c) || !strings.Contains(r.src[before:r.pos], "\n")):
			return v, errBroken
		}
		if k == object {
			key, err := r.key()
			if err != nil {
				return v, err
			}
			v.keys = append(v.keys, key)
		}
		item, err := r.value(depth + 1)
		v.items = append(v.items, item)
		if err != nil {
			return v, err
		}
		separated = false
	}
}

func (r *loose) key() (*value, error) {
	read := r.word
	if c, _ := r.peek(); isQuote(c) {
		read = r.quoted
	}
	key, err := read()
	if err != nil {
		return nil, err
	}
	c, size := r.peek()
	if size == 0 {
		return nil, errCut
	}
	if c != ':' && c != '=' {
		return nil, errBroken
	}
	r.pos += size
	return key, nil
}

func (r *loose) word() (*value, error) {
	start := r.pos
	r.pos = skipWhile(r.src, start, func(c rune) bool { return isAlphanumeric(c) || strings.ContainsRune("_-+.$", c) })
	word := r.src[start:r.pos]
	switch {
	case atEnd(r.src, r.pos):
		return nothing, errCut
	case !strings.ContainsFunc(word, isAlphanumeric) || strings.Contains(word, ".."):
		return nothing, errBroken
	}
	return stringValue(word), nil
}

func (r *loose) quoted() (*value, error) {
	opener, size := utf8.DecodeRuneInString(r.src[r.pos:])
	start := r.pos
	r.pos += size
	// A key is one word, so whatever quote follows that word and precedes a colon ends it.
	if word := skipWhile(r.src, r.pos, isNameRune); opener != '"' && word > r.pos {
		c, width := narrowAt(r.src, word)
		if colon, _ := narrowAt(r.src, word+width); isQuote(c) && isSingle(c) == isSingle(opener) && colon == ':' {
			r.pos = word + width
			return stringValue(r.src[start+size : word]), nil
		}
	}
	nested := 0 // pairs of curly quotes inside the string
	for r.pos < len(r.src) {
		c, width := utf8.DecodeRuneInString(r.src[r.pos:])
		end := r.pos
		r.pos += width
		switch {
		case c == '\\':
			_, escaped := utf8.DecodeRuneInString(r.src[r.pos:])
			r.pos += escaped
		case !isQuote(c) || isSingle(c) != isSingle(opener):
		case nested > 0 && (c == '”' || c == '’'):
			nested--
		case r.closes(opener, c):
			v := stringValue(unescape(r.src[start+size:end], opener))
			if raw := r.src[start:r.pos]; opener == '"' && json.Valid([]byte(raw)) {
				v.raw = raw
			}
			return v, nil
		case c == '“' || c == '‘':
			nested++
		}
	}
	return &value{kind: str, text: r.src[start+size:]}, errCut
}

// closes reports whether the quote c, just read, ends a string that began with opener.
func (r *loose) closes(opener, c rune) bool {
	curly := func(q rune) bool { return strings.ContainsRune("“”‘’", q) }
	if !curly(opener) && c == opener || curly(opener) && (c == '”' || c == '’') {
		return true
	}
	next, _ := narrowAt(r.src, skipSpace(r.src, r.pos))
	return (r.mixed || c == opener) && strings.ContainsRune(":,}]", next)
}

// unescape keeps an escape that JSON lacks, such as \d, as it was typed.
func unescape(body string, opener rune) string {
	if !strings.Contains(body, `\`) {
		return body
	}
	var out strings.Builder
	typed := false
	for i := 0; i < len(body); {
		size := 0
		for unicodeEscapeAt(body, i+size) {
			size += len(`\u0000`) // a whole run, so that surrogate pairs stay together
		}
		size = max(size, 2)
		switch {
		case body[i] != '\\' || i+1 == len(body):
			out.WriteByte(body[i])
			size = 1
		case size > 2 || strings.IndexByte(`"\/bfnrt`, body[i+1]) >= 0:
			var decoded string
			_ = json.Unmarshal([]byte(`"`+body[i:i+size]+`"`), &decoded) // checked to be valid escapes
			out.WriteString(decoded)
		default:
			if c, _ := utf8.DecodeRuneInString(body[i+1:]); opener == '"' || !isQuote(c) {
				out.WriteByte('\\')
				typed = true
			}
			size = 1
		}
		i += size
	}
	if typed && drivePath.MatchString(body) {
		return body // in D:\data\tmp the \t is no tab either
	}
	return out.String()
}

func unicodeEscapeAt(text string, i int) bool {
	if i+6 > len(text) || text[i:i+2] != `\u` {
		return false
	}
	_, err := strconv.ParseUint(text[i+2:i+6], 16, 16)
	return err == nil
}

func isQuote(c rune) bool { return strings.ContainsRune(`"“”＂`, c) || isSingle(c) }

func isSingle(c rune) bool { return strings.ContainsRune(`'‘’＇`, c) }

func isAlphanumeric(c rune) bool { return unicode.IsLetter(c) || unicode.IsDigit(c) }
