package toolcall

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"
)

const (
	maxReplyBytes = 16 << 20
	maxNameBytes  = 256
	// Text that only looked like a call is read again as prose. Allowing each
	// byte this many readings keeps the whole linear.
	maxRereadings = 16
	spareEffort   = 1 << 16
)

var (
	errNameless = errors.New("no tool name")
	errInvented = errors.New("invented result")
	errTangled  = errors.New("too long or tangled")
	errThought  = errors.New("call inside thinking")
)

// Parse reads a model's reply in any dialect. The tools give the types of bare
// values, and tell calls from data where the markup alone does not (plain JSON,
// 【name】). A call in unmistakable markup is returned even if its tool is unknown.
func Parse(reply string, tools []Tool) Reading {
	if len(reply) > maxReplyBytes {
		return Reading{Problem: problem(errTangled, "")}
	}
	p := newParser(reply, newToolset(tools))
	p.run()
	if p.unclosed != "" && p.err == nil && len(p.calls) == 0 {
		draft := newParser(p.unclosed, p.tools)
		if draft.run(); len(draft.calls) > 0 {
			p.err, p.attempted = errThought, draft.calls[0].Name
		}
	}
	reading := Reading{
		Text:     strings.TrimFunc(p.prose.String(), isSpace),
		Thinking: strings.Join(p.thoughts, "\n\n"),
		Calls:    p.calls,
	}
	if p.err != nil {
		if isName(p.attempted) && len(p.attempted) <= maxNameBytes || p.tools.has(p.attempted) {
			reading.Attempted = p.attempted
		}
		reading.Calls, reading.Problem = nil, problem(p.err, reading.Attempted)
	}
	return reading
}

func problem(err error, name string) string {
	call := "The tool call"
	if name != "" {
		call = fmt.Sprintf("The call to %s", name)
	}
	switch {
	case errors.Is(err, errCut):
		return call + " is cut off, so nothing was run; write it again in full, with its arguments as a JSON object, even an empty one."
	case errors.Is(err, errNameless):
		return "The tool call names no tool, so nothing was run; write it again with a name from the tool list."
	case errors.Is(err, errInvented):
		return "You wrote a tool result yourself; call the tool and wait for its result, or answer from the results you were given."
	case errors.Is(err, errTangled):
		return "The reply is too long or too tangled to read; write only the call, or a short answer."
	case errors.Is(err, errThought):
		return call + " is inside unfinished thinking, so nothing was run; finish thinking, then write it."
	}
	return call + " is malformed, so nothing was run; write it again with the arguments as one valid JSON object."
}

// parser walks a reply once. Each method that recognises something at pos moves
// past it and reports true.
type parser struct {
	src   string
	pos   int
	tools toolset

	prose     strings.Builder
	thoughts  []string
	calls     []Call
	err       error
	attempted string

	fresh     bool   // no prose yet on this line, or since the last markup
	spoken    bool   // any prose so far
	fenced    bool   // a fence around calls is open
	thought   bool   // a thinking tag was seen, so a closing one is not the end of a block with no opener
	mentioned bool   // an opening tag was kept as prose
	unclosed  string // thinking that never ended

	effort  int
	missing map[string]bool // text known not to occur further on
}

func newParser(src string, tools toolset) *parser {
	return &parser{
		src: src, tools: tools, fresh: true,
		effort: maxRereadings*len(src) + spareEffort, missing: map[string]bool{},
	}
}

func (p *parser) run() {
	for p.pos < len(p.src) {
		if p.effort < 0 {
			p.err = errTangled
			return
		}
		c, size := utf8.DecodeRuneInString(p.src[p.pos:])
		switch {
		case isSpace(c):
			p.prose.WriteRune(c)
			p.pos += size
			p.fresh = p.fresh || c == '\n'
		case !p.fresh && !strings.ContainsRune("<＜[{｛【`◁", c):
			p.keep(p.pos + size)
		case p.thinking() || p.quotation() || p.markup():
		default:
			p.keep(p.pos + size)
		}
	}
}

// markup recognises calls, invented results and stray tokens.
func (p *parser) markup() bool {
	return p.tagged() || p.bracketed() || p.naked() || p.fresh && (p.labelled() || p.bare())
}

// keep takes the text up to end as prose.
func (p *parser) keep(end int) {
	p.prose.WriteString(p.src[p.pos:end])
	p.pos, p.fresh, p.spoken = end, false, true
}

// drop passes over markup.
func (p *parser) drop(end int) { p.pos, p.fresh = end, true }

// attempt is the outcome of reading markup as calls.
type attempt struct {
	calls []Call
	name  string
	end   int
	err   error
}

func (p *parser) take(a attempt) bool {
	if a.err != nil {
		p.err, p.attempted = a.err, p.tools.plain(a.name)
		p.stop(a.end)
		return true
	}
	p.calls = append(p.calls, a.calls...)
	p.drop(p.pastClosers(a.end))
	return true
}

// invented ends the reading at a result that the model wrote itself. The calls
// before it stand; any after it rest on what the model made up.
func (p *parser) invented() bool {
	if len(p.calls) == 0 {
		p.err = errInvented
	}
	p.stop(p.pos)
	return true
}

// stop gives up the rest of the reply, unless all so far turns out to be thinking.
func (p *parser) stop(read int) {
	if !p.draftEnds(read) {
		p.pos = len(p.src)
	}
}

// find gives the next place of needle, or -1. Calls come in reading order, so a
// failed search need not be repeated.
func (p *parser) find(from int, needle string) int {
	if p.missing[needle] {
		return -1
	}
	i := strings.Index(p.src[from:], needle)
	if i < 0 {
		p.missing[needle] = true
		return -1
	}
	p.effort -= i
	return from + i
}

func (p *parser) readValue(pos int) (*value, int, error) {
	v, end, err := readValue(p.src, pos)
	p.effort -= end - pos
	return v, end, err
}

// pastClosers passes what may trail a call, in any order: closing tags, spare
// braces, the end of its fence.
func (p *parser) pastClosers(pos int) int {
	for {
		next := skipSpace(p.src, pos)
		rest := p.src[next:]
		t := tagAt(p.src, next)
		c, size := narrowAt(p.src, next)
		switch {
		case t.end > 0 && t.closing && (t.closesCall() || t.role == nameRole || t.role == paramRole || p.tools.has(t.written)):
			pos = t.end
		case size == 0, t.partial && (t.closing || t.barred || t.word == ""), rest == "`", rest == "``":
			return len(p.src)
		case p.fenced && fenceAt(p.src, next) != "":
			pos, p.fenced = next+len(fenceAt(p.src, next)), false
		case strings.HasPrefix(rest, cdataEnd):
			pos = next + len(cdataEnd)
		case strings.ContainsRune("}];,", c):
			pos = next + size
		default:
			return pos
		}
	}
}
