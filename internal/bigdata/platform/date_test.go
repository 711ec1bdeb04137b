package platform

import (
	"strings"
	"testing"
)

func TestParseDate(t *testing.T) {
	for _, text := range []string{
		"20250813", " 2025-08-13 ", "2025/8/13", "2025.08.13", "2025年8月13日", "2025年08月13号", "２０２５０８１３", "20250813.0",
		"2025-08-13 00:00:00", "2025-08-13T02:00:00+08:00", "8/13/2025 2:00 PM", "13/08/2025", "13.8.2025", "13-Aug-25", "August 13, 2025",
	} {
		if got, err := ParseDate(text); got != "20250813" {
			t.Errorf("%q: got %q, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "20250230", "2025-13-01", "2025813", "08/12/2025", "yesterday", "../20250813", "*"} {
		if got, err := ParseDate(text); err == nil || !strings.HasPrefix(err.Error(), "invalid date") {
			t.Errorf("%q: got %q, %v", text, got, err)
		}
	}
}
