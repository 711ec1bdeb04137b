package toolcall

import (
	"errors"
	"strings"
)

// quotation passes over block quotes and code, where markup is shown and not meant.
func (p *parser) quotation() bool {
	switch {
	case fenceAt(p.src, p.pos) != "":
		p.fence()
	case p.src[p.pos] == '`':
		p.codeSpan()
	case p.src[p.pos] == '>' && p.fresh:
		p.keep(lineEnd(p.src, p.pos))
	default:
		return false
	}
	return true
}

func (p *parser) codeSpan() {
	start := skipAny(p.src, p.pos, "`")
	for at := start; ; {
		i := strings.IndexAny(p.src[at:], "`\n")
		if i < 0 || p.src[at+i] == '\n' {
			p.keep(start)
			return
		}
		closer := at + i
		if at = skipAny(p.src, closer, "`"); at-closer != start-p.pos {
			continue
		}
		// A reply that is nothing but a call explains nothing, so it is meant.
		if !p.spoken && endsReply(p.src, at) {
			inner := newParser(p.src[start:closer], p.tools)
			if inner.run(); inner.err == nil && len(inner.calls) > 0 && !inner.spoken {
				p.take(attempt{calls: inner.calls, end: at})
				return
			}
		}
		p.keep(at)
		return
	}
}

// fence reads a block that begins with a call as calls, and any other as quoted.
func (p *parser) fence() {
	marker := fenceAt(p.src, p.pos)
	info := p.pos + len(marker)
	if p.fenced {
		p.fenced = false
		p.drop(info)
		return
	}
	body := skipWhile(p.src, skipInLine(p.src, info), isWordRune)
	language := strings.ToLower(strings.TrimSpace(p.src[info:body]))
	first := p.pastComments(body)
	switch {
	case roles[language] == resultRole:
		p.invented()
		return
	case roles[language] == callRole || language == "tool":
		p.fenced = true
		p.take(p.block(first, ""))
		return
	case p.fencedCall(first) || p.tools.has(language) && p.fencedCall(skipInLine(p.src, info)):
		return
	case atEnd(p.src, first) && isStartOf(language, "json"):
		p.take(attempt{end: first, err: errCut})
		return
	}
	end := p.find(body, marker)
	switch {
	case end < 0 || language == "markdown" || language == "md": // a wrapper for the reply, not a quotation
		p.keep(body)
	case !endsLine(p.src, body) && strings.Contains(p.src[body:end], "\n"):
		p.keep(body)
	case !p.thought && strings.Contains(p.src[body:end], "\n</think>"):
		p.keep(body)
	default:
		p.keep(end + len(marker))
	}
}

// fencedCall tries for markup at pos, and leaves no trace if there is none.
func (p *parser) fencedCall(pos int) bool {
	trial := newParser(p.src, p.tools)
	trial.pos, trial.effort, trial.missing = pos, p.effort, p.missing
	trial.calls, trial.spoken, trial.thought, trial.fenced = p.calls, p.spoken, true, true
	found := pos < len(p.src) && trial.markup()
	p.effort = trial.effort
	switch {
	case errors.Is(trial.err, errInvented):
		return p.invented()
	case trial.err != nil:
		return p.take(attempt{name: trial.attempted, end: len(p.src), err: trial.err})
	case len(trial.calls) > len(p.calls):
		p.calls, p.fenced = trial.calls, trial.fenced
		p.drop(trial.pos)
		return true
	case found && len(p.calls) > 0 && trial.pos == len(p.src):
		return p.invented()
	}
	return false
}

func (p *parser) pastComments(pos int) int {
	start := pos
	for {
		pos = skipSpace(p.src, pos)
		rest := p.src[pos:]
		if !strings.HasPrefix(rest, "//") && !strings.HasPrefix(rest, "# ") && !strings.HasPrefix(rest, "<!--") && !strings.HasPrefix(rest, "<?xml") {
			p.effort -= pos - start
			return pos
		}
		pos = lineEnd(p.src, pos)
	}
}
