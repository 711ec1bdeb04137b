package markdown

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

var (
	// A backslash does not stop every renderer from linking an address, but a code span does.
	address  = regexp.MustCompile(`(?i)(?:(?:https?|ftp)://|www\.)[!#-&(-;=?-_a-~]*[\w/#=-]|[\w.+-]*@[\w-]+(?:\.[\w-]+)+`)
	codeSpan = regexp.MustCompile("`[^`]+`")
	// risky matches markup of several characters, of which the first, or the group, needs a backslash.
	risky      = regexp.MustCompile(`<(?:[A-Za-z/!?]|[^\s<>]*@|$)|\](\()|&#?\w+;`)
	underscore = regexp.MustCompile(`_+`)
)

// piece is a character or a code span.
type piece struct {
	start, end int
	wrapped    bool // an address, which gets backticks
	code       bool
}

// inline escapes one line, and puts the first occurrence of keywords in bold.
func inline(line, keywords string) string {
	pieces := split(line)
	from, to := boldPieces(line, pieces, keywords)
	// A seam is where marks are added, which changes what stands next to a character.
	seam := make([]bool, len(line)+1)
	seam[0], seam[len(line)] = true, true
	for i, p := range pieces {
		seam[p.start] = seam[p.start] || p.code || i == from && from < to
		seam[p.end] = seam[p.end] || p.code || i == to-1 && from < to
	}
	escaped := escapes(line, seam)
	var out strings.Builder
	for i, p := range pieces {
		text := line[p.start:p.end]
		if i > 0 && p.code && pieces[i-1].code {
			out.WriteByte(' ') // side by side, two spans would fuse their backticks
		}
		if p.wrapped {
			text = "`" + text + "`"
		} else if !p.code && escaped[p.start] {
			text = `\` + text
		}
		if i == from && from < to {
			text = "**" + text
		}
		if i == to-1 && from < to {
			text += "**"
		}
		out.WriteString(text)
	}
	return out.String()
}

// split keeps the line's own code spans, as SQL errors have them, unless they could be read in another way.
func split(line string) []piece {
	var spans []piece
	if strings.Count(line, "`")%2 == 0 && !strings.Contains(line, "``") {
		for _, at := range codeSpan.FindAllStringIndex(line, -1) {
			spans = append(spans, piece{start: at[0], end: at[1], code: true})
		}
	}
	var pieces []piece
	at := 0
	characters := func(end int) {
		for at < end {
			_, size := utf8.DecodeRuneInString(line[at:])
			pieces, at = append(pieces, piece{start: at, end: at + size}), at+size
		}
	}
	code := func(p piece) {
		characters(p.start)
		pieces, at = append(pieces, p), p.end
	}
	for _, span := range append(spans, piece{start: len(line)}) {
		offset := at
		for _, found := range address.FindAllStringIndex(line[at:span.start], -1) {
			code(piece{start: offset + found[0], end: offset + found[1], code: true, wrapped: true})
		}
		if characters(span.start); span.code {
			code(span)
		}
	}
	return pieces
}

// boldPieces gives the pieces that hold keywords, less any punctuation that touches a word outside them: bold would not render there.
func boldPieces(line string, pieces []piece, keywords string) (from, to int) {
	start := strings.Index(line, keywords)
	if start < 0 || keywords == "" {
		return 0, 0
	}
	from = slices.IndexFunc(pieces, func(p piece) bool { return p.end > start })
	for to = from; to < len(pieces) && pieces[to].start < start+len(keywords); {
		to++
	}
	is := func(i int, class func(rune) bool) bool {
		if i < 0 || i >= len(pieces) {
			return class(' ')
		}
		r, _ := utf8.DecodeRuneInString(line[pieces[i].start:pieces[i].end])
		return pieces[i].code && class('`') || !pieces[i].code && class(r)
	}
	fits := func(inner, outer int) bool {
		return is(inner, isWord) || !is(inner, unicode.IsSpace) && (is(outer, func(r rune) bool { return r == ' ' }) || is(outer, unicode.IsPunct))
	}
	for from < to && !fits(from, from-1) {
		from++
	}
	for from < to && !fits(to-1, to) {
		to--
	}
	return from, to
}

func isWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }

// escapes marks the bytes that need a backslash.
func escapes(line string, seam []bool) []bool {
	escaped := make([]bool, len(line))
	for i := range len(line) {
		switch line[i] {
		case '`':
			escaped[i] = true
		case '*', '~':
			escaped[i] = seam[i] || seam[i+1] || line[i-1] != ' ' || line[i+1] != ' '
		case '\\':
			escaped[i] = seam[i+1] || !isWord(rune(line[i+1])) && line[i+1] < utf8.RuneSelf
		}
	}
	for from := 0; ; {
		at := risky.FindStringSubmatchIndex(line[from:])
		if at == nil {
			break
		}
		from += max(at[0], at[2]) + 1
		escaped[from-1] = true
	}
	for _, at := range underscore.FindAllStringIndex(line, -1) {
		before, _ := utf8.DecodeLastRuneInString(line[:at[0]])
		after, _ := utf8.DecodeRuneInString(line[at[1]:])
		for i, loose := at[0], !isWord(before) || !isWord(after) || slices.Contains(seam[at[0]:at[1]+1], true); i < at[1]; i++ {
			escaped[i] = loose
		}
	}
	return escaped
}
