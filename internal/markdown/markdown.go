// Package markdown puts data into Markdown so that it stays text.
package markdown

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

const (
	maxRows      = 50
	maxColumns   = 12
	maxCellRunes = 600
)

// Only what would become markup is escaped, so that ids and log lines can still be
// copied from the source. Code spans are matched to be skipped.
var markup = regexp.MustCompile("`[^`]+`|" + `[*~` + "`" + `]|<[A-Za-z/!?]|\][(\[:]|&#?\w+;|\\[[:punct:]]|\B_\b|\b_+|_+\b`)

var blockStart = regexp.MustCompile(`^(?:#{1,6}(?: |$)|>|[-+] |-{3})`)

// Escape makes text one line that renders as it reads.
func Escape(text string) string {
	text = inline(oneLine(text))
	if blockStart.MatchString(text) {
		return `\` + text
	}
	return text
}

func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(strings.TrimSpace(text), func(r rune) bool { return r == '\n' || r == '\r' }), " ")
}

func inline(text string) string {
	var out strings.Builder
	last := 0
	for _, at := range markup.FindAllStringIndex(text, -1) {
		found := text[at[0]:at[1]]
		out.WriteString(text[last:at[0]])
		last = at[1]
		switch {
		case found[0] == '`' && len(found) > 1 && !strings.HasPrefix(text[last:], "`"):
			out.WriteString(found)
		case found[0] == '`' && len(found) > 1:
			out.WriteString("\\`" + inline(found[1:len(found)-1]) + "\\`")
		case found[0] == ']':
			out.WriteString(`]\` + found[1:])
		case found[0] == '\\':
			out.WriteString(`\\\` + found[1:])
		case found[0] == '_':
			out.WriteString(strings.Repeat(`\_`, len(found)))
		default:
			out.WriteString(`\` + found)
		}
	}
	return out.String() + text[last:]
}

func isWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }

// cutBold splits line around keywords, less any punctuation that touches a word outside them: bold would not render there.
func cutBold(line, keywords string) (before, bold, after string) {
	bold = strings.TrimSpace(keywords)
	before, after, found := strings.Cut(line, bold)
	if !found {
		return line, "", ""
	}
	notWord := func(r rune) bool { return !isWord(r) }
	if last, _ := utf8.DecodeLastRuneInString(before); isWord(last) || last == '\\' {
		kept := strings.TrimLeftFunc(bold, notWord)
		before, bold = before+bold[:len(bold)-len(kept)], kept
	}
	if first, _ := utf8.DecodeRuneInString(after); isWord(first) || strings.HasSuffix(bold, `\`) {
		kept := strings.TrimRightFunc(bold, notWord)
		bold, after = kept, bold[len(kept):]+after
	}
	return before, bold, after
}

// Quote makes a block quote, with the first occurrence of keywords on each line in bold.
func Quote(text, keywords string) string {
	var lines []string
	for line := range strings.Lines(text) {
		line = oneLine(line)
		before, bold, after := cutBold(line, keywords)
		switch {
		case line == "":
		case bold != "" && strings.Count(before, "`")%2 == 0 && strings.Count(bold, "`")%2 == 0:
			lines = append(lines, "> "+inline(before)+"**"+inline(bold)+"**"+inline(after))
		default:
			lines = append(lines, "> "+Escape(line))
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

// Data draws JSON: a list of values as a numbered list, an object or a list of
// objects as a table, and a list of lists as a table headed by the first.
// Anything else, JSON or not, is text.
func Data(text string) string {
	if !gjson.Valid(text) {
		return Code("", Shorten(text, maxRows*100))
	}
	value := gjson.Parse(text)
	items := value.Array()
	switch {
	case value.IsObject():
		return table(recordRows(items))
	case !value.IsArray():
		return Escape(value.String())
	case len(items) == 0:
		return ""
	case !slices.ContainsFunc(items, func(item gjson.Result) bool { return !item.IsObject() }):
		return table(recordRows(items))
	case items[0].IsArray():
		var rows [][]gjson.Result
		for _, item := range items {
			rows = append(rows, item.Array())
		}
		return table(rows)
	}
	var lines []string
	for i, item := range items[:min(len(items), maxRows)] {
		lines = append(lines, fmt.Sprintf("%d. %s", i+1, Escape(item.String())))
	}
	return strings.Join(lines, "\n") + more(len(items)-maxRows)
}

func recordRows(records []gjson.Result) [][]gjson.Result {
	rows := make([][]gjson.Result, len(records)+1)
	columns := map[string]int{}
	for i, record := range records[:min(len(records), maxRows)] {
		for key, value := range record.ForEach {
			column, seen := columns[key.Str]
			if !seen {
				column = len(columns)
				columns[key.Str] = column
				rows[0] = append(rows[0], key)
			}
			rows[i+1] = append(rows[i+1], make([]gjson.Result, max(0, column+1-len(rows[i+1])))...)
			rows[i+1][column] = value
		}
	}
	if len(records) != 1 || len(columns) == 0 {
		return rows
	}
	// One record reads better downwards, above all on a phone.
	pairs := [][]gjson.Result{{{}, {}}}
	for i, key := range rows[0] {
		pairs = append(pairs, []gjson.Result{key, rows[1][i]})
	}
	return pairs
}

func table(rows [][]gjson.Result) string {
	width := min(len(rows[0]), maxColumns)
	if width == 0 {
		return ""
	}
	var lines []string
	for i, row := range rows[:min(len(rows), maxRows+1)] {
		cells := make([]string, width)
		for j, value := range row[:min(len(row), width)] {
			cells[j] = strings.ReplaceAll(inline(oneLine(Shorten(value.String(), maxCellRunes))), "|", `\|`)
		}
		lines = append(lines, "| "+strings.Join(cells, " | ")+" |")
		if i == 0 {
			lines = append(lines, "|"+strings.Repeat("---|", width))
		}
	}
	return strings.Join(lines, "\n") + more(len(rows)-1-maxRows)
}

func more(left int) string {
	if left <= 0 {
		return ""
	}
	return fmt.Sprintf("\n\n… +%d", left)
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
