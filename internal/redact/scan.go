package redact

import (
	"maps"
	"slices"
	"strings"
)

// lookAhead bounds how far a rule reads without masking what it read, which keeps a scan linear.
const lookAhead = 512

// rule looks for a credential around its keyword, which is at text[start:end].
type rule struct {
	keyword string // in lower case; it matches in any case
	find    func(s *scanner, start, end int)
}

type scanner struct {
	text         string
	found        []span
	next         int            // where the search for keywords goes on
	argumentsEnd map[string]int // by program: up to where its arguments have been read
}

// The rules, by the first two bytes of their keywords: most text matches none and costs one look-up a byte.
var (
	ruleIndex  [1 << 16]uint8
	ruleGroups = [][]rule{nil}
)

func init() {
	rules := slices.Clone(shapeRules)
	for _, keyword := range nameKeywords {
		rules = append(rules, rule{keyword, (*scanner).afterName})
	}
	for _, name := range slices.Sorted(maps.Keys(programs)) {
		rules = append(rules, rule{name, (*scanner).inArguments})
	}
	for _, r := range rules {
		group := &ruleIndex[pair(r.keyword[0], r.keyword[1])]
		if *group == 0 {
			*group = uint8(len(ruleGroups))
			ruleGroups = append(ruleGroups, nil)
		}
		ruleGroups[*group] = append(ruleGroups[*group], r)
	}
}

// pair folds letter case, and some other bytes with it; the keyword is compared exactly afterwards.
func pair(a, b byte) uint16 { return uint16(a)<<8 | uint16(b) | 0x2020 }

// scan finds the credentials in plain text. The spans may overlap.
func scan(text string) []span {
	s := scanner{text: text}
	for i := 0; i+1 < len(text); i++ {
		group := ruleIndex[pair(text[i], text[i+1])]
		if group == 0 {
			continue
		}
		for _, r := range ruleGroups[group] {
			if i >= s.next && hasPrefixFold(text[i:], r.keyword) {
				r.find(&s, i, i+len(r.keyword))
			}
		}
		i = max(i, s.next-1)
	}
	return s.found
}

// add records a credential, and moves the search past it.
func (s *scanner) add(start, end int) {
	if start < end {
		s.found = append(s.found, span{start, end})
		s.next = max(s.next, end)
	}
}

// ahead gives the text that a rule may read from a place.
func (s *scanner) ahead(at int) string { return head(s.text[at:], lookAhead) }

// behind gives the end of the line before a place.
func (s *scanner) behind(at int) string {
	text := s.text[max(0, at-maxNameLength):at]
	return text[strings.LastIndexByte(text, '\n')+1:]
}

// wordBefore gives, in lower case, the word that gap separates from a place, or "".
func (s *scanner) wordBefore(at int, gap string) string {
	if !strings.HasSuffix(s.text[:at], gap) {
		return ""
	}
	end := at - len(gap)
	return strings.ToLower(s.text[s.skipBack(end, isLetter):end])
}

// byteAt gives zero outside the text.
func (s *scanner) byteAt(at int) byte {
	if at < 0 || at >= len(s.text) {
		return 0
	}
	return s.text[at]
}

// skip gives the first place from at whose byte does not fit.
func (s *scanner) skip(at int, fits func(byte) bool) int {
	for at < len(s.text) && fits(s.text[at]) {
		at++
	}
	return at
}

// skipBack gives where the bytes that fit before at start, at most a name's length back.
func (s *scanner) skipBack(at int, fits func(byte) bool) int {
	for limit := max(0, at-maxNameLength); at > limit && fits(s.text[at-1]); {
		at--
	}
	return at
}

func head(s string, length int) string { return s[:min(len(s), length)] }

func hasPrefixFold(s, lowerPrefix string) bool {
	if len(s) < len(lowerPrefix) {
		return false
	}
	for i := range len(lowerPrefix) {
		if lower(s[i]) != lowerPrefix[i] {
			return false
		}
	}
	return true
}

func lower(c byte) byte {
	if isUpper(c) {
		return c + 'a' - 'A'
	}
	return c
}

func isUpper(c byte) bool    { return 'A' <= c && c <= 'Z' }
func isLetter(c byte) bool   { return isUpper(c) || ('a' <= c && c <= 'z') }
func isDigit(c byte) bool    { return '0' <= c && c <= '9' }
func isAlnum(c byte) bool    { return isLetter(c) || isDigit(c) }
func isBlank(c byte) bool    { return c == ' ' || c == '\t' }
func isKeyByte(c byte) bool  { return isAlnum(c) || c == '_' || c == '-' }
func isNameByte(c byte) bool { return isKeyByte(c) || c == '.' }
