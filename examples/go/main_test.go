package main

import (
	"strings"
	"testing"
)

func TestRun(t *testing.T) {
	t.Setenv("OPENAI_BASE_URL", "")
	t.Setenv("PLUMB_MODEL", "")
	for question, want := range map[string]string{
		"Is Moby Dick available?":   "calling find_book {\"title\":\"Moby Dick\"}\nYes: 3 copies of Moby Dick are on shelf F12.",
		"can I borrow Middlemarch?": "No, all copies of Middlemarch are out.",
		"is Ulysses available":      `the catalogue has no "Ulysses"`,
	} {
		var out strings.Builder
		if err := run(t.Context(), question, &out); err != nil || !strings.Contains(out.String(), want) {
			t.Errorf("%s: got %q, %v", question, out.String(), err)
		}
	}
}
