package toolcall

import (
	"cmp"
	"strings"
)

const (
	cdataStart = "<![CDATA["
	cdataEnd   = "]]>"
)

// block reads the inside of call markup. The dialects differ in spelling, but
// are all made of the same pieces: a name, and then either JSON or one element
// for each argument.
type block struct {
	*parser
	at        int
	name      string
	arguments *value // nil until they are whole
	elements  *value // arguments given one by one
	inside    bool   // past the tag that opens the arguments
	calls     []Call // from JSON that names the tool itself
	done      bool
}

func (p *parser) block(pos int, name string) attempt {
	b := &block{parser: p, at: pos, name: name, elements: emptyObject()}
	var err error
	for err == nil && !b.done && (b.name == "" || b.arguments == nil) {
		err = b.piece()
	}
	switch {
	case err != nil || b.calls != nil:
	case p.tools.plain(b.name) == "":
		err = errNameless
	default:
		b.calls = []Call{{p.tools.plain(b.name), cmp.Or(b.arguments, b.elements).json()}}
	}
	return attempt{calls: b.calls, name: b.name, end: b.at, err: err}
}

func (b *block) piece() error {
	b.at = skipSpace(b.src, b.at)
	t := tagAt(b.src, b.at)
	c, size := narrowAt(b.src, b.at)
	switch {
	case size == 0 || t.partial:
		// With no closing tag, more arguments may have been coming, unless the tool has no more.
		b.done = len(b.elements.keys) > 0 && (size == 0 || t.closing) && b.tools.filled(b.name, b.elements)
		if b.at = len(b.src); !b.done {
			return errCut
		}
	case t.end > 0 && t.closing:
		b.closer(t)
	case t.end > 0:
		return b.opener(t)
	case strings.HasPrefix(b.src[b.at:], cdataStart):
		b.at += len(cdataStart)
	case fenceAt(b.src, b.at) != "":
		b.at = skipWhile(b.src, b.at+len(fenceAt(b.src, b.at)), isWordRune)
		b.fenced = !b.fenced
	case len(b.elements.keys) > 0:
		return errBroken
	case c == '{' || c == '[' || isQuote(c) && b.name != "":
		return b.json()
	case b.name == "" && !b.inside:
		return b.bareName()
	case c == ':':
		b.at += size
	default:
		return b.noArguments()
	}
	return nil
}

func (b *block) closer(t tag) {
	b.at = t.end
	switch {
	case t.role == argsRole:
		b.arguments, b.inside = cmp.Or(b.arguments, b.elements), false
	case t.closesCall() || t.written == b.name:
		b.done = true
	}
}

func (b *block) opener(t tag) error {
	named := b.name != ""
	isArgument := named && !t.barred && t.attributes == "" && b.tools.declares(b.name, stringValue(t.written))
	switch {
	case t.role == keyRole:
		return b.keyAndValue(t)
	case t.role == paramRole && t.name() != "":
		return b.element(t.name(), t)
	case isArgument && (b.inside || t.role != argsRole), named && b.inside && t.role == foreign && !t.barred:
		return b.element(t.written, t)
	case t.opensCall() && named, t.role == resultRole && named:
		b.done = true // the next thing begins, so only a closing tag is missing
		return nil
	case t.opensCall():
		b.name, b.done = t.name(), t.empty
		if t.empty && len(attribute.FindAllString(t.attributes, 2)) > 1 {
			return errBroken // arguments as attributes, which cannot be told from an id
		}
	case t.role == nameRole || !named && (t.role == namedRole || t.word == "tool"):
		b.at = t.end
		if b.name = t.name(); b.name != "" || tagAt(b.src, skipSpace(b.src, t.end)).end > 0 {
			return nil
		}
		return b.bareName()
	case t.word == "tool_sep" && b.name == "function": // DeepSeek V3 gives the kind of call first
		b.name = ""
	case t.role == argsRole:
		if b.inside = true; t.empty {
			b.arguments = b.elements
		}
	case t.role == asideRole || t.word == "id":
		b.at = skipWhile(b.src, t.end, func(c rune) bool { return !strings.ContainsRune("<[{", c) })
		return nil
	default:
		return errBroken
	}
	b.at = t.end
	return nil
}

func (b *block) bareName() error {
	start := skipSpace(b.src, b.at)
	b.at = skipWhile(b.src, start, func(c rune) bool { return !isSpace(c) && !strings.ContainsRune("<＜{｛[(（", c) })
	if atEnd(b.src, b.at) {
		return errCut
	}
	if b.name = strings.TrimRight(b.src[start:b.at], ":："); b.name == "" {
		return errNameless
	}
	if strings.HasPrefix(b.src[b.at:], "(") {
		a := b.functions(start)
		b.calls, b.name, b.at, b.done = a.calls, a.name, a.end, true
		return a.err
	}
	return nil
}

// noArguments reads null or None in place of the arguments.
func (b *block) noArguments() error {
	v, end, err := b.readValue(b.at)
	if err != nil && !atEnd(b.src, end) || err == nil && !v.isNull() {
		return errBroken
	}
	if b.at = end; err == nil {
		b.arguments = b.elements
	}
	return err
}

func (b *block) json() error {
	if b.name == "" && !b.inside && b.opensFunctions(b.at) {
		a := b.functions(b.at)
		b.calls, b.name, b.at, b.done = a.calls, a.name, a.end, true
		return a.err
	}
	v, end, err := b.readValue(b.at)
	b.at = end
	if b.name == "" && !b.inside {
		a := b.unwrap(v, end, err)
		b.calls, b.name, b.done = a.calls, a.name, true
		return a.err
	}
	if err != nil {
		return err
	}
	if b.inside && opensObject(b.src, skipInLine(b.src, end)) || continues(b.src, end) {
		return errBroken
	}
	b.arguments, err = asArguments(v)
	return err
}

// continues reports whether members follow an object that was closed too early.
// To take the object alone would drop them in silence.
func continues(src string, end int) bool {
	comma := skipSpace(src, end)
	c, size := narrowAt(src, comma)
	if c != ',' {
		return false
	}
	next, _ := narrowAt(src, skipSpace(src, comma+size))
	return isQuote(next)
}

func (b *block) keyAndValue(t tag) error {
	key, err := b.content(t)
	if err != nil {
		return err
	}
	b.at = skipSpace(b.src, b.at)
	switch next := tagAt(b.src, b.at); {
	case next.partial || atEnd(b.src, b.at):
		return errCut
	case next.role == valueRole && !next.closing:
		return b.element(strings.TrimSpace(key), next)
	}
	return errBroken
}

func (b *block) element(key string, t tag) error {
	text, err := b.content(t)
	if err != nil {
		return err
	}
	text = trimLayout(text)
	if inner, ok := strings.CutPrefix(text, cdataStart); ok && strings.HasSuffix(inner, cdataEnd) {
		text = strings.TrimSuffix(inner, cdataEnd)
	}
	v := stringValue(text)
	switch t.attribute("string") { // DSML says which values are JSON
	case "true":
	case "false":
		if parsed, ok := readAll(text); ok {
			v = parsed
		}
	default:
		v = b.tools.schema(b.name).property(key).typed(text)
	}
	b.elements.add(stringValue(key), v)
	return nil
}

// content reads a bare value. That may hold tags of its own, so a closing tag
// ends it only if more of the call follows.
func (b *block) content(open tag) (string, error) {
	if b.at = open.end; open.empty {
		return "", nil
	}
	for at := open.end; ; at++ {
		i := strings.IndexByte(b.src[at:], '<')
		if i < 0 {
			b.at = len(b.src)
			return "", errCut
		}
		at += i
		t := tagAt(b.src, at)
		switch {
		case t.end == 0:
		case t.closing && t.word == open.word:
			after := skipSpace(b.src, t.end)
			if next := tagAt(b.src, after); atEnd(b.src, after) || next.partial || next.end > 0 && (next.role != foreign || open.role != paramRole && open.role != valueRole) {
				b.at = t.end
				return b.src[open.end:at], nil
			}
		case open.role == paramRole && b.src[at-1] == '\n' && strings.HasPrefix(open.attributes, "=") &&
			(t.role == paramRole && strings.HasPrefix(t.attributes, "=") || t.closing && t.role == namedRole):
			b.at = at // Qwen3-Coder often leaves out </parameter>
			return b.src[open.end:at], nil
		}
	}
}

// trimLayout drops the spacing that sets a value apart from its tags, but not
// the indentation of a value of several lines.
func trimLayout(text string) string {
	if trimmed := strings.TrimSpace(text); !strings.Contains(trimmed, "\n") {
		return trimmed
	}
	text = strings.TrimPrefix(strings.TrimPrefix(text, "\r"), "\n")
	return strings.TrimSuffix(strings.TrimSuffix(text, "\n"), "\r")
}
