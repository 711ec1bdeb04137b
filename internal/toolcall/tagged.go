package toolcall

import (
	"regexp"
	"strings"
)

// minPartialWord is how much of a tag, cut off in mid-line, tells it from a less-than sign.
const minPartialWord = 4

var (
	// gpt-oss addresses each message: <|channel|>commentary to=functions.x <|constrain|>json<|message|>.
	channelHeader = regexp.MustCompile(`^(?:<\|start\|>assistant\s*)?(?:to=([\w./-]+)\s*)?<\|channel\|>\w+\s*(?:to=([\w./-]+))?[^<]*(?:<\|constrain\|>[^<]*)?<\|message\|>`)
	ownTurn       = regexp.MustCompile(`^(?:<\|(?:im_)?start\|>assistant|<\|assistant\|>|<｜Assistant｜>)`)
)

// tagged decides what the tag at pos is: markup, or a word in a sentence.
func (p *parser) tagged() bool {
	t := tagAt(p.src, p.pos)
	switch {
	case t.partial:
		return p.partialTag(t)
	case t.end == 0:
		return false
	case t.role == turnRole || t.role == channelRole:
		return p.turn(t)
	case t.closing:
		return p.strayCloser(t)
	case t.role == resultRole:
		return (len(p.calls) > 0 || p.holdsResult(t)) && p.invented()
	case t.word == "result" && len(p.calls) > 0:
		return p.invented()
	case t.role == listRole:
		return p.toolList(t)
	case t.opensCall() && p.holdsCall(t), t.role == nameRole && p.lacksOpener(t):
		return p.take(p.block(p.pos, ""))
	case t.role == foreign && p.tools.has(t.written):
		next := skipSpace(p.src, t.end)
		if tagAt(p.src, next).end > 0 || opensObject(p.src, next) || p.fresh && atEnd(p.src, next) {
			return p.take(p.block(t.end, t.written))
		}
	case p.fresh && (t.role == keyRole || t.role == paramRole && strings.HasPrefix(t.attributes, "=")):
		return p.take(attempt{end: t.end, err: errNameless})
	case t.role == callRole:
		p.mentioned = true
	}
	return false
}

func (p *parser) partialTag(t tag) bool {
	switch {
	case !p.fresh && !t.barred && len(t.word) < minPartialWord:
		return false
	case t.mayBecome(callRole, namedRole) && !t.closing:
		return p.take(attempt{end: len(p.src), err: errCut})
	case t.mayBecome(resultRole):
		return p.invented()
	}
	return false
}

// holdsCall tells an opening tag from a mention of one, by what follows it.
func (p *parser) holdsCall(t tag) bool {
	next := skipSpace(p.src, t.end)
	inner := tagAt(p.src, next)
	c, _ := narrowAt(p.src, next)
	if endsLine(p.src, t.end) || c == '{' || c == '[' || fenceAt(p.src, next) != "" ||
		inner.partial || inner.end > 0 && (!inner.closing || p.fresh || t.name() != "") || t.empty && t.name() != "" {
		return true
	}
	end := skipWhile(p.src, next, func(c rune) bool { return isNameRune(c) || c == ':' })
	if name := p.src[next:end]; strings.ContainsFunc(name, isAlphanumeric) {
		after := skipSpace(p.src, end)
		follower := tagAt(p.src, after)
		if p.tools.has(strings.TrimRight(name, ":")) || opensObject(p.src, after) || strings.HasPrefix(p.src[end:], "(") ||
			follower.end > 0 && !follower.closing || next == t.end && (follower.partial || follower.closing || atEnd(p.src, after)) ||
			atEnd(p.src, after) && p.tools.begins(name) {
			return true
		}
	}
	// What is left is a call only if it is closed, and set apart or holding JSON.
	closer := p.find(t.end, "</"+t.written)
	return closer >= 0 && (p.fresh || strings.Contains(p.src[t.end:closer], "{") && !strings.Contains(p.src[t.end:closer], "<"+t.written))
}

// lacksOpener recognises <name>…</name><arguments>{ with no tag around it.
func (p *parser) lacksOpener(t tag) bool {
	end := skipSpace(p.src, skipWhile(p.src, skipSpace(p.src, t.end), isNameRune))
	closer := tagAt(p.src, end)
	if closer.role != nameRole || !closer.closing {
		return false
	}
	arguments := tagAt(p.src, skipSpace(p.src, closer.end))
	return arguments.role == argsRole && (p.tools.has(p.src[t.end:end]) && endsReply(p.src, arguments.end) ||
		arguments.word == "arguments" && opensObject(p.src, skipSpace(p.src, arguments.end)))
}

func (p *parser) holdsResult(t tag) bool {
	next := skipSpace(p.src, t.end)
	c, _ := narrowAt(p.src, next)
	inner := tagAt(p.src, next)
	return endsLine(p.src, t.end) || c == '{' || c == '[' || inner.end > 0 && !inner.closing || t.name() != "" ||
		p.tools.has(p.src[next:skipWhile(p.src, next, isNameRune)]) ||
		p.fresh && (next == t.end || p.find(t.end, "</"+t.written) >= 0) ||
		next == t.end && isAlphanumeric(c) && p.closedAtLineEnd(t)
}

func (p *parser) closedAtLineEnd(t tag) bool {
	closer := p.find(t.end, "</"+t.written+">")
	return closer >= 0 && endsLine(p.src, closer+len("</>")+len(t.written))
}

func (p *parser) strayCloser(t tag) bool {
	if t.role != callRole && t.role != resultRole || !p.fresh && !endsLine(p.src, t.end) {
		return false
	}
	if len(p.calls) == 0 {
		if p.mentioned {
			return false // the other half of the mention
		}
		if before := strings.TrimRightFunc(p.src[:p.pos], isSpace); strings.HasSuffix(before, "}") || strings.HasSuffix(before, ">") {
			return p.take(attempt{end: t.end, err: errBroken}) // the end of a call whose start is unreadable
		}
	}
	p.drop(t.end)
	return true
}

// toolList keeps an echo of the prompt's list as prose, whatever its entries look like.
func (p *parser) toolList(t tag) bool {
	next := skipSpace(p.src, t.end)
	if !endsLine(p.src, t.end) && tagAt(p.src, next).end == 0 && !opensObject(p.src, next) {
		return false
	}
	end := p.find(t.end, "</"+t.written+">")
	if end < 0 {
		end = len(p.src)
	}
	p.keep(end)
	return true
}

// turn handles a chat template's tokens. What follows the end of the model's
// turn is the model playing other parts.
func (p *parser) turn(t tag) bool {
	window := p.src[p.pos:min(len(p.src), p.pos+maxTagBytes)]
	header := channelHeader.FindStringSubmatch(window)
	switch {
	case header != nil && header[1]+header[2] != "":
		return p.take(p.block(p.pos+len(header[0]), header[1]+header[2]))
	case header != nil && (t.role == channelRole || !strings.Contains(header[0], "analysis")):
		p.drop(p.pos + len(header[0]))
	case t.role == channelRole && p.fresh:
		return p.take(attempt{end: t.end, err: errCut})
	case !p.spoken && len(p.calls) == 0 && ownTurn.MatchString(window):
		p.drop(p.pos + len(ownTurn.FindString(window)))
	case t.word == "end" && strings.HasPrefix(p.src[t.end:], "<|start|>assistant") && len(p.calls) == 0:
		p.drop(t.end + len("<|start|>assistant"))
	case t.word == "s" && !endsReply(p.src, t.end) && len(p.calls) == 0: // HTML
		return false
	case p.fresh || endsLine(p.src, t.end) || tagAt(p.src, t.end).end > 0:
		p.pos = len(p.src)
	default:
		return false
	}
	return true
}
