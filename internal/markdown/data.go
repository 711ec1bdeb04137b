package markdown

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

const (
	maxRows      = 50
	maxColumns   = 12
	maxCellRunes = 600
	maxTextRunes = 5000
)

// Data draws JSON: a list of values as a numbered list, an object or a list of
// objects as a table, and a list of lists as a table headed by the first.
// Anything else, JSON or not, is text.
func Data(text string) string {
	if !gjson.Valid(text) {
		return Code("", Shorten(text, maxTextRunes))
	}
	value := gjson.Parse(text)
	items := value.Array()
	switch {
	case value.IsObject():
		return table(recordRows(items))
	case !value.IsArray():
		return Escape(textOf(value))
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
		lines = append(lines, fmt.Sprintf("%d. %s", i+1, Escape(textOf(item))))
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
	shown, columns := rows[:min(len(rows), maxRows+1)], 0
	for _, row := range shown {
		columns = max(columns, len(row))
	}
	width := min(columns, maxColumns)
	if width == 0 {
		return ""
	}
	var lines []string
	for i, row := range shown {
		cells := make([]string, width)
		for j, value := range row[:min(len(row), width)] {
			cells[j] = strings.ReplaceAll(inline(oneLine(Shorten(textOf(value), maxCellRunes)), ""), "|", `\|`)
		}
		if columns > width {
			cells = append(cells, fmt.Sprintf("… +%d", columns-width))
		}
		lines = append(lines, "| "+strings.Join(cells, " | ")+" |")
		if i == 0 {
			lines = append(lines, "|"+strings.Repeat("---|", len(cells)))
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

// textOf keeps a number as it was written.
func textOf(value gjson.Result) string {
	if value.Type == gjson.Number {
		return value.Raw
	}
	return value.String()
}
