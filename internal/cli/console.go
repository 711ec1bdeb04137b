package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"

	"charm.land/glamour/v2"
	"charm.land/glamour/v2/styles"
	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"

	"github.com/plumb-agent/plumb/internal/agent"
)

const (
	defaultWidth = 80
	maxWidth     = 110
)

// console is the only way to standard output and standard error, so that no text can drive the terminal.
type console struct {
	out, log       io.Writer
	outTTY, logTTY bool
	colour         bool
	width          int
	status         bool // a line is showing that the next one replaces
	midLine        bool // streamed text has not ended its line
}

func newConsole() *console {
	capable := os.Getenv("TERM") != "dumb"
	c := &console{
		out: os.Stdout, log: os.Stderr, width: defaultWidth, colour: os.Getenv("NO_COLOR") == "",
		outTTY: capable && isTerminal(os.Stdout), logTTY: capable && isTerminal(os.Stderr),
	}
	if width, _, err := term.GetSize(int(os.Stdout.Fd())); err == nil && width > 0 {
		c.width = min(width, maxWidth)
	}
	return c
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// harmless removes escape sequences and control characters, but for line ends and tabs.
func harmless(text string) string {
	// Line by line, or a sequence that never ends would hide all that follows it.
	lines := strings.Split(strings.ToValidUTF8(text, "\uFFFD"), "\n")
	for i, line := range lines {
		lines[i] = ansi.Strip(line)
	}
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) {
			return -1
		}
		return r
	}, strings.Join(lines, "\n"))
}

func (c *console) print(text string) {
	c.endLine()
	fmt.Fprintln(c.out, harmless(text))
}

func (c *console) printJSON(value any) error {
	c.endLine()
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		return err
	}
	_, err := io.WriteString(c.out, agent.Visible(text.String()))
	return err
}

func (c *console) printMarkdown(text string) {
	if !c.outTTY {
		c.print(text)
		return
	}
	style := styles.DarkStyleConfig
	style.Document.Color = nil // the terminal's own, which suits a light one too
	style.CodeBlock.Chroma, style.CodeBlock.Color = nil, nil
	renderer, err := glamour.NewTermRenderer(glamour.WithStyles(style), glamour.WithWordWrap(c.width))
	rendered := ""
	if err == nil {
		// Rendering turns &#27; into the character, so the entity is shown as typed.
		rendered, err = renderer.Render(strings.ReplaceAll(harmless(text), "&#", "&\u200b#"))
	}
	if err != nil {
		c.print(text)
		return
	}
	if !c.colour {
		rendered = ansi.Strip(rendered)
	}
	c.endLine()
	fmt.Fprint(c.out, rendered)
}

// tint is a terminal's colour code.
type tint string

const (
	plain  tint = ""
	faint  tint = "2"
	red    tint = "31"
	green  tint = "32"
	yellow tint = "33"
)

func (c *console) paint(t tint, text string) string {
	if text = harmless(text); t == plain || !c.logTTY || !c.colour {
		return text
	}
	return "\x1b[" + string(t) + "m" + text + "\x1b[0m"
}

// note writes a line to standard error.
func (c *console) note(t tint, format string, args ...any) {
	c.endLine()
	fmt.Fprintln(c.log, c.paint(t, fmt.Sprintf(format, args...)))
}

func (c *console) warn(format string, args ...any) { c.note(red, "plumb: "+format, args...) }

// showStatus shows, on a terminal, a line that lasts until anything else is written.
func (c *console) showStatus(text string) {
	if c.logTTY {
		c.endLine()
		fmt.Fprint(c.log, c.paint(faint, ansi.Truncate(harmless(text), c.width-1, "…")))
		c.status = true
	}
}

// stream writes a piece of a text that is still coming.
func (c *console) stream(piece string) {
	if c.status {
		c.endLine()
	}
	fmt.Fprint(c.log, c.paint(faint, piece))
	c.midLine = !strings.HasSuffix(piece, "\n")
}

func (c *console) endLine() {
	if c.status {
		fmt.Fprint(c.log, "\r\x1b[K")
	} else if c.midLine {
		fmt.Fprintln(c.log)
	}
	c.status, c.midLine = false, false
}
