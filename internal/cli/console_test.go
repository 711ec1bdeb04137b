package cli

import (
	"regexp"
	"strings"
	"testing"
	"unicode"

	"github.com/charmbracelet/x/ansi"
)

// Colours and links are what the renderer itself may write.
var ownSequences = regexp.MustCompile("\x1b\\[[0-9;]*m|\x1b]8;[^\a\x1b]*\a")

func TestRenderedMarkdownCannotDriveTheTerminal(t *testing.T) {
	for _, hostile := range []string{
		"\x1b[2J", "\x1b]0;title\a", "\u009b2J", "\x1bPnever ended", "\rover\b", "\u202e",
		"&#27;[2J", "&#x1b;[2J", "&amp;#27;[2J", `&\#27;[2J`, "&#\x00x1b;[2J", "`&#27;[2J`", "[link](http://host/&#27;[2J)", "| a |\n|---|\n| &#27;[2J |",
	} {
		var out strings.Builder
		c := &console{out: &out, log: &out, outTTY: true, colour: true, width: defaultWidth}
		c.printMarkdown("**first**\n\n" + hostile + "\n\nlast")
		shown := ansi.Strip(out.String())
		if !strings.Contains(shown, "first") || !strings.Contains(shown, "last") || strings.Contains(shown, "**") {
			t.Errorf("%q: the text around it was not rendered: %q", hostile, shown)
		}
		rest := ownSequences.ReplaceAllString(out.String(), "")
		if strings.ContainsFunc(rest, func(r rune) bool { return r != '\n' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) }) {
			t.Errorf("%q reached the terminal: %q", hostile, strings.Join(strings.Fields(rest), " "))
		}
	}
}
