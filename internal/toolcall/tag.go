package toolcall

import (
	"regexp"
	"slices"
	"strings"
)

const maxTagBytes = 320

// role is what a tag does, whichever dialect spells it.
type role int

const (
	foreign     role = iota // not ours: HTML, a generic type, an argument's name
	callRole                // holds one call, or several
	namedRole               // holds a call, and names its tool: <function=x>
	nameRole                // holds the tool's name
	argsRole                // holds or precedes the arguments
	paramRole               // holds one argument, and names it
	keyRole                 // GLM's <arg_key>
	valueRole               // GLM's <arg_value>
	asideRole               // part of a call that we have no use for
	resultRole              // holds a tool's result
	listRole                // holds the tool list
	turnRole                // begins or ends a turn of the chat template
	channelRole             // gpt-oss's <|channel|>
)

var (
	roles = byWord(map[role]string{
		callRole: `tool_use tool_uses tool_call tool_calls toolcall function_call function_calls functioncall tool_code
			tool_request use_mcp_tool tool_calls_section python_tag python_start`,
		namedRole: `function invoke`,
		nameRole:  `name tool_name function_name`,
		argsRole:  `arguments args parameters params input tool_input tool_sep tool_call_argument`,
		paramRole: `parameter param argument arg`,
		keyRole:   `arg_key`,
		valueRole: `arg_value`,
		asideRole: `server_name call_id`,
		resultRole: `tool_use_result tool_use_results tool_result tool_results tool_response tool_responses tool_output
			tool_outputs tool_call_result function_result function_results function_response function_output observation`,
		listRole: `tool_list tools available_tools`,
	})
	// Words that have a role only between bars, as in <|end|>.
	barredRoles = byWord(map[role]string{
		turnRole: `im im_start im_system im_user end_of_sentence endoftext end_of_text eot_id eom_id eot eom end start
			start_header_id user assistant system return call`,
		channelRole: `channel`,
	})
	// Mistral's tokens, which are in capitals and square brackets.
	squareToken = regexp.MustCompile(`^\[(/?)(TOOL_CALLS|TOOL_RESULTS|AVAILABLE_TOOLS|ARGS|CALL_ID|INST|SYSTEM_PROMPT|THINK)\]`)
	attribute   = regexp.MustCompile(`([\w-]*)\s*=\s*\\?(?:["“]([^"”\\]*)|'([^']*)|([^\s"'>]+))`)
)

func byWord(words map[role]string) map[string]role {
	table := map[string]role{}
	for r, list := range words {
		for word := range strings.FieldsSeq(list) {
			table[word] = r
		}
	}
	return table
}

// tag is an XML-like tag or a chat template's token. Spellings are levelled:
// <｜tool▁call▁end｜>, <|tool_call_end|> and </tool_call> are all the closing "tool_call".
type tag struct {
	word       string // in lower case
	written    string // the word as written
	attributes string
	role       role
	closing    bool
	empty      bool // closes itself
	barred     bool
	partial    bool // the text ends inside it
	end        int  // 0 if there is no whole tag
}

func tagAt(src string, pos int) tag {
	if strings.HasPrefix(src[pos:], "[") {
		return squareTagAt(src, pos)
	}
	c, size := narrowAt(src, pos)
	if c != '<' {
		return tag{}
	}
	window := src[:min(len(src), pos+maxTagBytes)]
	start := skipAny(window, pos+size, ` /\|｜／`)
	if strings.HasPrefix(window[start:], "DSML") {
		start = skipAny(window, start+len("DSML"), "|｜ ")
	}
	end := skipWhile(window, start, func(c rune) bool { return isAlphanumeric(c) || strings.ContainsRune("_-▁:.", c) })
	t := tag{
		written: window[start:end],
		closing: strings.ContainsAny(window[pos:start], "/／"),
		barred:  strings.ContainsAny(window[pos:start], "|｜"),
	}
	t.word = strings.ToLower(t.written[strings.LastIndexByte(t.written, ':')+1:])
	t.word = strings.ReplaceAll(strings.ReplaceAll(t.word, "▁", "_"), "-", "_")

	stop := strings.IndexAny(window[end:], "<>＞\n")
	if stop < 0 {
		t.partial = len(window) == len(src) && (atEnd(src, skipAny(src, end, " |｜")) || roles[t.word] != foreign)
		return t
	}
	closer, width := narrowAt(src, end+stop)
	t.attributes = strings.Trim(window[end:end+stop], " |｜")
	t.attributes, t.empty = strings.CutSuffix(t.attributes, "/")
	if closer != '>' || t.word == "" || t.attributes != "" && !strings.Contains(t.attributes, "=") {
		return tag{word: t.word, written: t.written, closing: t.closing, barred: t.barred}
	}
	t.end = end + stop + width
	t.classify()
	return t
}

func (t *tag) classify() {
	if t.barred {
		var ends bool
		t.word, ends = strings.CutSuffix(strings.TrimSuffix(t.word, "_begin"), "_end")
		t.closing = t.closing || ends
		t.role = barredRoles[t.word]
	}
	switch {
	case t.word == "python" && t.barred:
		t.role = callRole
	case t.word == "start_of_turn" || t.word == "end_of_turn" || t.closing && t.written == "s":
		t.role = turnRole
	case t.role == foreign:
		t.role = roles[t.word]
	}
}

func squareTagAt(src string, pos int) tag {
	rest := src[pos:]
	if len(rest) > 1 && isStartOf(rest, "[TOOL_CALLS") {
		return tag{word: strings.ToLower(rest[1:]), partial: true}
	}
	match := squareToken.FindStringSubmatch(rest[:min(len(rest), maxTagBytes)])
	if match == nil {
		return tag{}
	}
	word := strings.ToLower(match[2])
	return tag{word: word, role: roles[word], closing: match[1] != "", barred: true, end: pos + len(match[0])}
}

// attribute gives the value of the first of keys; "" is the key in <function=x>.
func (t tag) attribute(keys ...string) string {
	for _, match := range attribute.FindAllStringSubmatch(t.attributes, -1) {
		if slices.Contains(keys, match[1]) {
			return strings.TrimSpace(match[2] + match[3] + match[4])
		}
	}
	return ""
}

func (t tag) name() string { return t.attribute("", "name", "tool", "key") }

func (t tag) opensCall() bool {
	return !t.closing && (t.role == callRole || t.role == namedRole && t.name() != "")
}

func (t tag) closesCall() bool {
	return t.closing && (t.role == callRole || t.role == namedRole || t.role == argsRole)
}

// mayBecome reports whether a partial tag could have gone on to be one of these roles.
func (t tag) mayBecome(wanted ...role) bool {
	if !t.partial || t.barred {
		return t.partial
	}
	for word, r := range roles {
		if slices.Contains(wanted, r) && strings.HasPrefix(word, t.word) {
			return true
		}
	}
	return false
}
