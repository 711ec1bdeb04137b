package guard

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A token is a run of letters, digits and underscores. A hyphen between two of
// those joins them (order-12-b), and so does a dot between digits (10.0.0.1); any
// other dot parts them (dw.orders). In scripts that have no spaces between words
// each character is a token, so ODS_PAY_D is one in 任务ODS_PAY_D失败了.

// isUnspaced reports whether r belongs to a script without spaces between words,
// or, like Korean, one that attaches its particles to foreign names.
func isUnspaced(r rune) bool {
	const firstUnspaced = 0x0E00
	return r >= firstUnspaced && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai)
}

func isTokenRune(r rune) bool {
	if r < utf8.RuneSelf {
		return r == '_' || isASCIIDigit(r) || r|' ' >= 'a' && r|' ' <= 'z'
	}
	return !isUnspaced(r) && (unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r))
}

func isASCIIDigit(r rune) bool { return r >= '0' && r <= '9' }

func firstRune(text string) rune {
	r, _ := utf8.DecodeRuneInString(text)
	return r
}

func lastRune(text string) rune {
	r, _ := utf8.DecodeLastRuneInString(text)
	return r
}

// joins reports whether mark makes one token of what stands on its two sides.
func joins(left, mark, right rune) bool {
	return mark == '-' && isTokenRune(left) && isTokenRune(right) || mark == '.' && isASCIIDigit(left) && isASCIIDigit(right)
}

// tokensOf yields each token with its offset.
func tokensOf(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for at := 0; at < len(text); {
			r, size := utf8.DecodeRuneInString(text[at:])
			end := at + size
			if isTokenRune(r) {
				end = tokenEnd(text, end, r)
			} else if !isUnspaced(r) {
				at = end
				continue
			}
			if !yield(at, text[at:end]) {
				return
			}
			at = end
		}
	}
}

func tokenEnd(text string, at int, previous rune) int {
	for at < len(text) {
		r, size := utf8.DecodeRuneInString(text[at:])
		if !isTokenRune(r) && !joins(previous, r, firstRune(text[at+size:])) {
			break
		}
		at, previous = at+size, r
	}
	return at
}

// standsWhole reports whether text[start:end] cuts no token at either end.
func standsWhole(text string, start, end int) bool {
	first, last := firstRune(text[start:end]), lastRune(text[start:end])
	before, after := lastRune(text[:start]), firstRune(text[end:])
	cutsStart := touches(first, before) || start > 0 && joins(lastRune(text[:start-1]), before, first)
	cutsEnd := touches(last, after) || end < len(text) && joins(last, after, firstRune(text[end+1:]))
	return !cutsStart && !cutsEnd
}

// touches reports whether a value's edge and its neighbour belong to one name.
// An underscore binds even Chinese: 订单 is not in 订单_汇总.
func touches(edge, neighbour rune) bool {
	return isTokenRune(edge) && isTokenRune(neighbour) ||
		isUnspaced(edge) && neighbour == '_' || edge == '_' && isUnspaced(neighbour)
}

// maxTokenPlaces bounds the places at which one look-up is tried. The rarest token
// of the value picks them, so only a value made wholly of very common tokens has more.
const maxTokenPlaces = 1 << 20

// tokenIndex answers whether a value occurs in some texts as whole tokens.
// Texts and values must have been through searchForm.
type tokenIndex struct {
	texts  []string
	places map[string][]tokenPlace
}

type tokenPlace struct{ text, offset int32 }

// add indexes a text, and calls fresh with each token that is new to the index.
func (x *tokenIndex) add(text string, fresh func(offset int, token string)) {
	if x.places == nil {
		x.places = map[string][]tokenPlace{}
	}
	for offset, token := range tokensOf(text) {
		places := x.places[token]
		if places == nil && fresh != nil {
			fresh(offset, token)
		}
		x.places[token] = append(places, tokenPlace{int32(len(x.texts)), int32(offset)})
	}
	x.texts = append(x.texts, text)
}

func (x *tokenIndex) has(value string) bool {
	var rarest []tokenPlace
	lead := 0
	for offset, token := range tokensOf(value) {
		places := x.places[token]
		if places == nil {
			return false
		}
		if rarest == nil || len(places) < len(rarest) {
			rarest, lead = places, offset
		}
	}
	for _, place := range rarest[:min(len(rarest), maxTokenPlaces)] {
		text, start := x.texts[place.text], int(place.offset)-lead
		if start >= 0 && strings.HasPrefix(text[start:], value) && standsWhole(text, start, start+len(value)) {
			return true
		}
	}
	return false
}

// wordSet makes a set of the words in a list.
func wordSet(list string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}
