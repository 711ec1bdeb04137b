package logtext

import (
	"bytes"
	"regexp"
	"regexp/syntax"
	"slices"
	"sync"
)

// pattern is a regular expression whose alternatives each run only on text that holds one of
// their literals. Package regexp takes tens of microseconds a line to find nothing.
// It is compiled on first use, since most commands read no log.
type pattern func() []alternative

type alternative struct {
	needs [][]byte // nil if it has no literal that it must hold
	*regexp.Regexp
}

func compile(expression string) pattern {
	return sync.OnceValue(func() []alternative { return alternatives(expression) })
}

func alternatives(expression string) []alternative {
	tree, err := syntax.Parse(expression, syntax.Perl)
	if err != nil {
		panic(err) // the expressions are constants
	}
	choices := []*syntax.Regexp{tree}
	if tree.Op == syntax.OpAlternate {
		choices = tree.Sub
	}
	var p []alternative
	for _, choice := range choices {
		p = append(p, alternative{literals(choice), regexp.MustCompile(choice.String())})
	}
	return p
}

// literals gives texts of which every match holds one, as long as can be found.
func literals(tree *syntax.Regexp) (needs [][]byte) {
	switch tree.Op {
	case syntax.OpLiteral:
		if tree.Flags&syntax.FoldCase == 0 {
			return [][]byte{[]byte(string(tree.Rune))}
		}
	case syntax.OpCapture, syntax.OpPlus:
		return literals(tree.Sub[0])
	case syntax.OpConcat:
		for _, sub := range tree.Sub {
			if other := literals(sub); shortest(other) > shortest(needs) {
				needs = other
			}
		}
	case syntax.OpAlternate:
		for _, sub := range tree.Sub {
			more := literals(sub)
			if more == nil {
				return nil
			}
			needs = append(needs, more...)
		}
	}
	return needs
}

func shortest(texts [][]byte) int {
	if len(texts) == 0 {
		return 0
	}
	return len(slices.MinFunc(texts, func(a, b []byte) int { return len(a) - len(b) }))
}

func (a alternative) mayMatch(text []byte) bool {
	return a.needs == nil || slices.ContainsFunc(a.needs, func(need []byte) bool { return bytes.Contains(text, need) })
}

// find gives a match and its groups, or nil.
func (p pattern) find(text []byte) [][]byte {
	for _, a := range p() {
		if a.mayMatch(text) {
			if match := a.FindSubmatch(text); match != nil {
				return match
			}
		}
	}
	return nil
}

func (p pattern) matches(text []byte) bool { return p.find(text) != nil }

// remove puts a space in place of each match.
func (p pattern) remove(text []byte) []byte {
	for _, a := range p() {
		if a.mayMatch(text) {
			text = a.ReplaceAll(text, []byte(" "))
		}
	}
	return text
}
