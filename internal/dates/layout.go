package dates

import (
	"fmt"
	"strings"
	"time"
	"unicode"
)

// Layout is a way to write a day, as pack authors give it: YYYYMMDD, YYYY-MM-DD,
// YYYYMM, DD.MM.YYYY, YYYY年M月D日. Letter case does not matter, and whatever is
// neither an ASCII letter nor a digit is written as it stands.
type Layout string

const layoutHint = "write it with YYYY, MM and DD, such as YYYYMMDD or YYYY-MM-DD"

// fieldFormats holds the Go layout of each field.
var fieldFormats = map[string]string{"YYYY": "2006", "YY": "06", "MM": "01", "M": "1", "DD": "02", "D": "2"}

// Check reports what is wrong with a layout.
func (l Layout) Check() error {
	seen := map[byte]bool{}
	previous := ""
	for _, part := range l.parts() {
		field := strings.ToUpper(part)
		if fieldFormats[field] == "" {
			if r := rune(part[0]); isLetter(r) || isDigit(r) || unicode.IsControl(r) && r < unicode.MaxASCII {
				return fmt.Errorf("date layout %q: unknown part %q; %s", string(l), part, layoutHint)
			}
			previous = ""
			continue
		}
		if seen[field[0]] {
			return fmt.Errorf("date layout %q: %q repeats a part; %s", string(l), part, layoutHint)
		}
		if previous != "" && (len(previous) == 1 || len(field) == 1) {
			return fmt.Errorf("date layout %q: M and D vary in width, so they need a separator; %s", string(l), layoutHint)
		}
		seen[field[0]], previous = true, field
	}
	switch {
	case !seen['Y']:
		return fmt.Errorf("date layout %q has no year; %s", string(l), layoutHint)
	case seen['D'] && !seen['M']:
		return fmt.Errorf("date layout %q has a day but no month; %s", string(l), layoutHint)
	}
	return nil
}

// Format writes day in this layout, by the calendar of day's own location.
func (l Layout) Format(day time.Time) string {
	var out strings.Builder
	for _, part := range l.parts() {
		if format := fieldFormats[strings.ToUpper(part)]; format != "" {
			part = day.Format(format)
		}
		out.WriteString(part)
	}
	return out.String()
}

// parts cuts the layout into runs of one character.
func (l Layout) parts() []string {
	var parts []string
	start, last := 0, rune(0)
	for i, r := range string(l) {
		if r = unicode.ToUpper(r); i > 0 && r != last {
			parts, start = append(parts, string(l[start:i])), i
		}
		last = r
	}
	if l != "" {
		parts = append(parts, string(l[start:]))
	}
	return parts
}
