package toolcall

import (
	"strings"
	"unicode/utf8"
)

// Stream takes a reply in pieces. Only leading thinking can be shown as it
// comes: any prose may yet turn out to be a draft or the lead-in to a call.
// A Stream is not safe for concurrent use.
type Stream struct {
	tools []Tool
	reply strings.Builder
	shown int    // how much of the reply is dealt with
	close string // the mark that ends the thinking, once that has begun
	begun bool   // some thinking was shown
	over  bool   // there is no more to show
}

// NewStream starts a reply that may call tools.
func NewStream(tools []Tool) *Stream { return &Stream{tools: tools} }

// Write adds a piece, which may end anywhere. It gives the new text inside a
// leading <think>: whole runes, and no part of the tags around it.
func (s *Stream) Write(chunk string) (thinking string) {
	// One byte past the limit is enough for Parse to refuse the reply.
	s.reply.WriteString(chunk[:min(len(chunk), maxReplyBytes+1-s.reply.Len())])
	if s.over || s.close == "" && !s.open() {
		return ""
	}
	reply := s.reply.String()
	if !s.begun {
		s.shown = skipSpace(reply, s.shown)
	}
	thinking, _, s.over = strings.Cut(reply[s.shown:], s.close)
	if !s.over {
		thinking = thinking[:len(thinking)-s.unsure(thinking)]
	}
	s.shown += len(thinking)
	s.begun = s.begun || thinking != ""
	return thinking
}

func (s *Stream) open() bool {
	reply := s.reply.String()
	s.shown = skipSpace(reply, s.shown)
	rest := reply[s.shown:]
	possible := atEnd(reply, s.shown)
	for _, m := range thinkingMarks {
		if strings.HasPrefix(rest, m.open) {
			s.shown, s.close = s.shown+len(m.open), m.close
			return true
		}
		possible = possible || strings.HasPrefix(m.open, rest)
	}
	s.over = !possible
	return false
}

// unsure counts the last bytes of text that may be part of the closing mark or of a rune.
func (s *Stream) unsure(text string) int {
	for size := min(len(text), max(len(s.close), utf8.UTFMax)); size > 0; size-- {
		if tail := text[len(text)-size:]; strings.HasPrefix(s.close, tail) || !utf8.FullRuneInString(tail) {
			return size
		}
	}
	return 0
}

// Reading gives what Parse gives for all that was written.
func (s *Stream) Reading() Reading { return Parse(s.reply.String(), s.tools) }
