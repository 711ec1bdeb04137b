package toolcall

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/plumb-agent/plumb/internal/lang"
)

// Write gives a call as a model should write it. Native and Auto have no text of
// their own, and get that of XML.
func Write(p Protocol, c Call) string {
	return shape(p, c.Name, cmp.Or(compact(c.Arguments), "{}"))
}

// Syntax gives the shape of a call, with placeholders. It is empty for Native and Auto.
func Syntax(p Protocol, l lang.Lang) string {
	if !p.inPrompt() {
		return ""
	}
	w := wordsIn(l)
	return shape(p, w.toolName, w.placeholders)
}

func (p Protocol) inPrompt() bool { return p == XML || p == JSON || p == Markdown || p == Text }

func shape(p Protocol, name, arguments string) string {
	switch p {
	case JSON:
		return `{"name":` + quote(name) + `,"arguments":` + arguments + `}`
	case Markdown:
		return "```json\n" + shape(JSON, name, arguments) + "\n```"
	case Text:
		return "【" + name + "】" + arguments
	}
	return "<tool_use><name>" + name + "</name><arguments>" + arguments + "</arguments></tool_use>"
}

// Result wraps a tool's result for a user message, defused.
func Result(name, result string) string {
	name = strings.ReplaceAll(Defuse(name), "<", "‹")
	return "<tool_use_result><name>" + name + "</name><result>" + Defuse(result) + "</result></tool_use_result>"
}

var bracketCall = regexp.MustCompile(`^【\s*[\w./-]*[a-z][\w./-]*\s*】[\s:：]*[{｛]`)

// Defuse takes the power out of call markup, result markup and chat-template
// tokens in data, by swapping their first character for a look-alike: ‹ for <,
// ［ for [ and 〖 for 【. All else stays byte for byte, and JSON stays valid.
func Defuse(text string) string {
	var out strings.Builder
	kept := 0
	for i, c := range text {
		var harmless rune
		switch {
		case (c == '<' || c == '＜' || c == '◁') && hasPower(text, i):
			harmless = '‹'
		case c == '[' && tagAt(text, i).end > 0:
			harmless = '［'
		case c == '【' && bracketCall.MatchString(text[i:min(len(text), i+maxTagBytes)]):
			harmless = '〖'
		default:
			continue
		}
		out.WriteString(text[kept:i])
		out.WriteRune(harmless)
		kept = i + len(string(c))
	}
	if kept == 0 {
		return text
	}
	return out.String() + text[kept:]
}

func hasPower(text string, pos int) bool {
	rest := text[pos:]
	for _, m := range thinkingMarks {
		if strings.HasPrefix(rest, m.open) || strings.HasPrefix(rest, m.close) {
			return true
		}
	}
	t := tagAt(text, pos)
	switch {
	case t.end == 0: // a model would forgive a tag that is not quite closed
		return strings.HasPrefix(rest, "<<SYS>>") || strings.HasPrefix(rest, "<</SYS>>") ||
			!strings.HasPrefix(rest, "< ") && strings.Contains(t.word, "_") && (roles[t.word] == callRole || roles[t.word] == resultRole)
	case t.barred:
		return true
	case t.word == "observation" || t.word == "result": // also the names of types: List<Result>
		return t.written == t.word && (t.closing || !endsInWord(text[:pos]))
	case t.role == argsRole:
		return t.word == "arguments" && !t.closing && opensObject(text, skipSpace(text, t.end))
	case t.role == callRole || t.role == resultRole:
		return strings.Contains(t.word, "_") || t.written == t.word || !endsInWord(text[:pos])
	}
	return t.opensCall() || t.role == turnRole || t.role == keyRole || t.role == valueRole || t.word == "tool_list" ||
		t.role == paramRole && strings.HasPrefix(t.attributes, "=")
}

func endsInWord(text string) bool { return text != "" && isWordRune(rune(text[len(text)-1])) }
