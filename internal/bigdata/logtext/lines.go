// Package logtext reads a log of any size in one pass and with bounded memory.
package logtext

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	maxPiece     = 64 << 10 // a longer line is read in pieces
	pieceOverlap = 1 << 10  // so that a message on the seam is whole in one of them
	maxLine      = 700      // bytes of a line that are judged and shown
	lineHead     = 220      // of those, from its start
	maxWord      = 80       // how far a cut moves to fall between words
)

// eachLine calls visit with the number and text of each line that is not blank, and gives the
// count of lines. A very long line, or one redrawn with CR, is visited in several pieces.
func eachLine(ctx context.Context, log io.Reader, visit func(number int, text []byte)) (int, error) {
	scanner := bufio.NewScanner(contextReader{ctx, log})
	scanner.Buffer(make([]byte, 2*maxPiece), 2*maxPiece)
	number, ended := 0, true
	scanner.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		data = data[:min(len(data), maxPiece)]
		end := bytes.IndexByte(data, '\n')
		if end < 0 && len(data) < maxPiece && (!atEOF || len(data) == 0) {
			return 0, nil, nil
		}
		if ended {
			number++
		}
		switch ended = end >= 0; {
		case ended:
			return end + 1, data[:end], nil
		case len(data) == maxPiece:
			return runeStart(data, maxPiece-pieceOverlap), data[:runeStart(data, maxPiece-1)], nil
		}
		return len(data), data, nil
	})
	for scanner.Scan() {
		for piece := range bytes.SplitSeq(withoutColours(scanner.Bytes()), []byte("\r")) {
			if piece = bytes.TrimSpace(piece); len(piece) > 0 {
				visit(number, piece)
			}
		}
	}
	return number, scanner.Err()
}

type contextReader struct {
	ctx context.Context
	io.Reader
}

func (r contextReader) Read(p []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	return r.Reader.Read(p)
}

// withoutColours drops the terminal's ESC [ … sequences. It leaves text as it is.
func withoutColours(text []byte) []byte {
	var plain []byte
	for {
		before, after, found := bytes.Cut(text, []byte("\x1b["))
		if !found && plain == nil {
			return text
		}
		if plain == nil {
			plain = make([]byte, 0, len(text))
		}
		if plain = append(plain, before...); !found {
			return plain
		}
		if text = bytes.TrimLeft(after, "0123456789;:?"); len(text) > 0 && text[0] >= '@' && text[0] <= '~' {
			text = text[1:]
		}
	}
}

// printable makes text valid UTF-8 with no control characters but tabs.
func printable(text []byte) string {
	return strings.Map(func(r rune) rune {
		if r != '\t' && unicode.IsControl(r) {
			return -1
		}
		return r
	}, strings.ToValidUTF8(string(text), "\uFFFD"))
}

// innermost gives where the last exception with a message is named, or -1.
func innermost(text []byte) int {
	at := max(bytes.LastIndex(text, []byte("Exception: ")), bytes.LastIndex(text, []byte("Error: ")), bytes.LastIndex(text, []byte("Exception): ")))
	if at < 0 {
		return -1
	}
	from := max(0, at-maxWord)
	return from + bytes.LastIndexAny(text[from:at], " \t") + 1
}

// clip cuts a long line down to its start and its telling part: the innermost
// exception, else the first alarming word, else its end.
func clip(text []byte) []byte {
	if len(text) <= maxLine {
		return text
	}
	const gap = " … "
	head, focus := lineHead, innermost(text)
	if focus < 0 {
		focus = max(firstKeyword(text), 0)
		for _, level := range []string{"ERROR", "FATAL", "FAILED"} {
			focus = max(focus, bytes.Index(text, []byte(level)))
		}
		focus -= maxWord
	}
	if focus < lineHead {
		head, focus = maxLine-lineHead, len(text)
	}
	room := maxLine - head - len(gap)
	from := min(focus, len(text)-room)
	// Starting inside a word could part a password from the key by which it is masked.
	if space := bytes.IndexByte(text[from-1:from+maxWord], ' '); space >= 0 {
		from += space
	}
	to := min(from+room, len(text))
	return bytes.Join([][]byte{text[:runeStart(text, head)], text[runeStart(text, from):runeStart(text, to)]}, []byte(gap))
}

// runeStart moves i back to the start of the character that it points into.
func runeStart(text []byte, i int) int {
	for back := 1; back < utf8.UTFMax && i > 0 && i < len(text) && !utf8.RuneStart(text[i]); back++ {
		i--
	}
	return i
}
