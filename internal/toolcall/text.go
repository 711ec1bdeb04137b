package toolcall

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// narrowAt gives the rune at pos, with full-width ASCII narrowed, or a size of 0 at the end.
func narrowAt(src string, pos int) (c rune, size int) {
	if atEnd(src, pos) {
		return 0, 0
	}
	c, size = utf8.DecodeRuneInString(src[pos:])
	if '！' <= c && c <= '～' {
		c += '!' - '！'
	}
	return c, size
}

// atEnd reports whether nothing follows pos but, at most, part of a rune.
func atEnd(src string, pos int) bool { return !utf8.FullRuneInString(src[pos:]) }

func skipWhile(src string, pos int, skip func(rune) bool) int {
	return len(src) - len(strings.TrimLeftFunc(src[pos:], skip))
}

func isSpace(c rune) bool { return unicode.IsSpace(c) || c == '\uFEFF' || c == '\u200B' }

func skipSpace(src string, pos int) int { return skipWhile(src, pos, isSpace) }

func skipInLine(src string, pos int) int {
	return skipWhile(src, pos, func(c rune) bool { return c != '\n' && isSpace(c) })
}

func skipAny(src string, pos int, set string) int {
	return len(src) - len(strings.TrimLeft(src[pos:], set))
}

func endsLine(src string, pos int) bool {
	pos = skipInLine(src, pos)
	return atEnd(src, pos) || src[pos] == '\n'
}

func endsReply(src string, pos int) bool { return atEnd(src, skipSpace(src, pos)) }

func lineEnd(src string, pos int) int {
	if i := strings.IndexByte(src[pos:], '\n'); i >= 0 {
		return pos + i
	}
	return len(src)
}

func opensObject(src string, pos int) bool {
	c, _ := narrowAt(src, pos)
	return c == '{'
}

func isWordRune(c rune) bool {
	return c < utf8.RuneSelf && (isAlphanumeric(c) || c == '_' || c == '-')
}

// isNameRune tells the runes of a tool's name, as MCP allows them.
func isNameRune(c rune) bool { return isWordRune(c) || c == '.' || c == '/' }

func isName(text string) bool { return text != "" && skipWhile(text, 0, isNameRune) == len(text) }

// fenceAt gives the run of three or more backticks or tildes at pos, if any.
func fenceAt(src string, pos int) string {
	rest := src[pos:]
	if !strings.HasPrefix(rest, "```") && !strings.HasPrefix(rest, "~~~") {
		return ""
	}
	return src[pos:skipAny(src, pos, rest[:1])]
}

func isStartOf(part, whole string) bool { return part != "" && strings.HasPrefix(whole, part) }
