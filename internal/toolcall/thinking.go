package toolcall

import (
	"slices"
	"strings"
)

type marks struct{ open, close string }

var thinkingMarks = []marks{
	{"<think>", "</think>"},
	{"<thinking>", "</thinking>"},
	{"<thought>", "</thought>"},
	{"<reasoning>", "</reasoning>"},
	{"<seed:think>", "</seed:think>"},
	{"[THINK]", "[/THINK]"},
	{"◁think▷", "◁/think▷"},
	{"<|channel|>analysis<|message|>", "<|end|>"},
}

// openless reports whether chat templates write this opening mark themselves,
// so that a reply may hold only the closing one.
func (m marks) openless() bool { return strings.Contains(strings.ToLower(m.close), "think") }

func (p *parser) thinking() bool {
	rest := p.src[p.pos:]
	for _, m := range thinkingMarks {
		switch {
		case strings.HasPrefix(rest, m.open):
			p.thought = true
			return p.thinkingBlock(m)
		case strings.HasPrefix(rest, m.close) && m.openless():
			end := p.pos + len(m.close)
			if !p.fresh && !endsLine(p.src, end) && (p.thought || p.spaced(p.pos, end)) {
				return false
			}
			if !p.thought {
				p.restart(p.pos, end)
			}
			p.drop(end)
			return true
		}
	}
	return false
}

// spaced reports whether the text from start to end stands as a word in a sentence.
func (p *parser) spaced(start, end int) bool {
	return strings.HasSuffix(p.src[:start], " ") && tagAt(p.src, skipSpace(p.src, end)).end == 0
}

func (p *parser) thinkingBlock(m marks) bool {
	start := p.pos + len(m.open)
	end := p.find(start, m.close)
	if !p.fresh && !endsLine(p.src, start) && (end < 0 || p.src[start] == ' ') {
		return false // only mentioned
	}
	if end < 0 {
		p.unclosed = p.src[start:]
		p.think(p.unclosed)
		p.drop(len(p.src))
		return true
	}
	p.think(p.src[start:end])
	p.drop(end + len(m.close))
	return true
}

func (p *parser) think(text string) {
	if text = strings.TrimFunc(text, isSpace); text != "" {
		p.thoughts = append(p.thoughts, text)
	}
}

// restart takes everything before end as thinking, and reads on from next.
func (p *parser) restart(end, next int) {
	p.think(p.src[:end])
	p.prose.Reset()
	p.calls, p.err, p.attempted = nil, nil, ""
	p.thought, p.spoken, p.fenced = true, false, false
	p.drop(next)
}

// draftEnds looks past a fault for the end of thinking that had no opening mark.
// Before read, the mark may be part of an argument, so it must border a line there.
func (p *parser) draftEnds(read int) bool {
	for _, m := range thinkingMarks {
		if p.thought || !m.openless() {
			continue
		}
		at := p.find(p.pos, m.close)
		if at < 0 || strings.Contains(p.src[p.pos:at], m.open) {
			continue
		}
		next := at + len(m.close)
		if at >= read || strings.HasSuffix(p.src[:at], "\n") || strings.HasPrefix(p.src[next:], "\n") {
			p.restart(at, next)
			return true
		}
	}
	return false
}

func opensThinking(text string) bool {
	return slices.ContainsFunc(thinkingMarks, func(m marks) bool { return strings.HasPrefix(text, m.open) })
}
