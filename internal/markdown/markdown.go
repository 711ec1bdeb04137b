// Package markdown puts data into Markdown so that it stays text.
package markdown

import (
	"regexp"
	"strings"
)

// blockStart matches up to the character that would make a line a heading, quote, list, rule, check box or link definition.
var blockStart = regexp.MustCompile(`^(?:(#)#{0,5}(?:\s|$)|(>)|([-+])(?:\s|$)|([-=|:])[-=|:\s]*$|\d{1,9}([.)])(?:\s|$)|(\[)(?:[\sxX]\]|(?:\\.|[^\]])*(?:\]:|$)))`)

// Escape makes text one line that renders as it reads. Only what would become markup
// is changed, so that ids and log lines can still be copied from the source.
func Escape(text string) string { return block(inline(oneLine(text), "")) }

func block(line string) string {
	at := blockStart.FindStringSubmatchIndex(line)
	for group := 2; group < len(at); group += 2 {
		if at[group] >= 0 {
			return line[:at[group]] + `\` + line[at[group]:]
		}
	}
	return line
}

func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(strings.TrimSpace(text), func(r rune) bool { return r == '\n' || r == '\r' }), " ")
}

// Quote makes a block quote, with the first occurrence of keywords on each line in bold.
func Quote(text, keywords string) string {
	var lines []string
	for line := range strings.Lines(text) {
		if line = oneLine(line); line != "" {
			lines = append(lines, "> "+block(inline(line, strings.TrimSpace(keywords))))
		}
	}
	return strings.Join(lines, "\n>\n")
}

// Code makes a fenced block that its content cannot close.
func Code(language, text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += fence
	}
	return fence + language + "\n" + text + "\n" + fence
}

// Shorten cuts text to limit characters, and shows that it did.
func Shorten(text string, limit int) string {
	count := 0
	for i := range text {
		if count++; count > limit {
			return text[:i] + "…"
		}
	}
	return text
}
