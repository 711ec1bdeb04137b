package toolcall

import (
	"regexp"
	"strings"
)

var (
	actionLabel = regexp.MustCompile(`^\**Action\**[:：]\**[ \t]*([\w./-]+)\s*\**Action Input\**[:：]\**`)
	resultLabel = regexp.MustCompile(`(?i)^[#*【 ]*(observation|(tool|function)[ _](call |use )?(result|output|response)s?|result|user|` +
		`工具(调用|执行)?(返回)?(结果|返回|输出)|(调用|返回|执行)结果|用户(回复|返回)?|观察(结果)?)(如下)?[* ]*([:：】]|\r?\n)`)
	argumentLabel = regexp.MustCompile(`^[\s*]*(?i:参数|arguments|args|parameters)?[\s*:：]*`)
)

// window is the stretch from pos in which a label must fit.
func (p *parser) window(pos int) string { return p.src[pos:min(len(p.src), pos+maxTagBytes)] }

// bracketed reads 【name】{…}. The same brackets mark headings in Chinese prose.
func (p *parser) bracketed() bool {
	inside, ok := strings.CutPrefix(p.window(p.pos), "【")
	if !ok {
		return false
	}
	written, _, closed := strings.Cut(inside, "】")
	name := strings.TrimSpace(strings.ToValidUTF8(written, ""))
	if !closed {
		cut := p.pos+len("【")+len(inside) == len(p.src) && (p.fresh || name != "") && p.tools.begins(name)
		return cut && p.take(attempt{end: len(p.src), err: errCut})
	}
	end := p.pos + len("【】") + len(written)
	known := p.tools.has(name)
	if !known && (p.spoken && len(p.calls) == 0 || !toolStyleName.MatchString(name)) {
		return false
	}
	next := skipSpace(p.src, end+len(argumentLabel.FindString(p.window(end))))
	body := next
	if marker := fenceAt(p.src, next); marker != "" {
		body = skipSpace(p.src, skipWhile(p.src, next+len(marker), isWordRune))
	}
	switch {
	case opensObject(p.src, body):
		fenced := p.fenced
		a := p.block(next, name)
		if known || a.err == nil && p.meansTool(name, endsReply(p.src, skipAny(p.src, skipSpace(p.src, a.end), "`"))) {
			return p.take(a)
		}
		p.fenced = fenced
	case !known || !p.fresh:
	case atEnd(p.src, skipAny(p.src, body, "`")):
		return p.take(attempt{name: name, end: len(p.src), err: errCut})
	case p.assigns(name, skipAny(p.src, next, "(")):
		return p.take(attempt{name: name, end: next, err: errBroken})
	}
	return false
}

// assigns reports whether a parameter of the tool is given a value at pos.
func (p *parser) assigns(name string, pos int) bool {
	end := skipWhile(p.src, pos, isWordRune)
	c, _ := narrowAt(p.src, skipInLine(p.src, end))
	return (c == '=' || c == ':') && p.tools.declares(name, stringValue(p.src[pos:end]))
}

// labelled reads ReAct's Action lines, and the headings under which models go
// on to write a call's result.
func (p *parser) labelled() bool {
	window := p.window(p.pos)
	if match := actionLabel.FindStringSubmatch(window); match != nil {
		return p.take(p.block(p.pos+len(match[0]), match[1]))
	}
	return len(p.calls) > 0 && resultLabel.MatchString(window) && p.invented()
}

// bare reads a known name followed by its arguments, on lines of their own:
// name {…}, name(key="value") or [name(…), name(…)].
func (p *parser) bare() bool {
	start := p.pos
	if p.src[start] == '[' {
		start++
	}
	end := skipWhile(p.src, start, isNameRune)
	name := p.src[start:end]
	if name == "" || !p.tools.has(name) {
		return false
	}
	next := skipSpace(p.src, skipAny(p.src, end, ":："))
	var a attempt
	switch {
	case strings.HasPrefix(p.src[end:], "("):
		if a = p.functions(p.pos); a.err != nil && !atEnd(p.src, a.end) {
			return false
		}
	case start > p.pos:
		return false
	case tagAt(p.src, next).role == keyRole:
		return p.take(p.block(next, name))
	case opensObject(p.src, next):
		v, stop, err := p.readValue(next)
		if !p.tools.declares(name, v.keys...) {
			return false // the tool's result, shown under its name
		}
		if a = (attempt{name: name, end: stop, err: err}); err == nil {
			a.calls = []Call{{p.tools.plain(name), v.json()}}
		}
	default:
		return false
	}
	after := skipInLine(p.src, a.end)
	return (a.err != nil || endsLine(p.src, after) || tagAt(p.src, after).end > 0 || fenceAt(p.src, after) != "") && p.take(a)
}

func (p *parser) opensFunctions(pos int) bool {
	if p.src[pos] != '[' {
		return false
	}
	start := skipSpace(p.src, pos+1)
	end := skipWhile(p.src, start, isNameRune)
	return end > start && strings.HasPrefix(p.src[end:], "(")
}

// functions reads one call in Python's syntax, or a list of them.
func (p *parser) functions(pos int) (a attempt) {
	r := loose{src: p.src, pos: pos}
	defer func() { a.end, p.effort = r.pos, p.effort-(r.pos-pos) }()
	listed := p.src[pos] == '['
	if listed {
		r.pos++
	}
	for {
		start := skipSpace(p.src, r.pos)
		r.pos = skipWhile(p.src, start, isNameRune)
		if a.err = r.expect('('); a.err != nil {
			return a
		}
		if a.name = p.tools.plain(strings.TrimRight(p.src[start:r.pos], "(（")); !isName(a.name) {
			a.err = errNameless
			return a
		}
		var arguments *value
		if arguments, a.err = r.parenthesised(); a.err != nil {
			return a
		}
		a.calls = append(a.calls, Call{a.name, arguments.json()})
		if !listed || r.expect(']') == nil {
			return a
		}
		if a.err = r.expect(','); a.err != nil {
			return a
		}
	}
}

// parenthesised reads keyword arguments or one object, and the closing parenthesis.
func (r *loose) parenthesised() (*value, error) {
	if c, _ := r.peek(); c != '{' {
		return r.container(object, ')', 0)
	}
	v, err := r.value(0)
	if err != nil {
		return v, err
	}
	return v, r.expect(')')
}

func (r *loose) expect(wanted rune) error {
	c, size := r.peek()
	switch {
	case size == 0:
		return errCut
	case c != wanted:
		return errBroken
	}
	r.pos += size
	return nil
}
