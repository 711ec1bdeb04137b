package logtext

import (
	"bytes"
	"context"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
)

const (
	maxExcerpt = 2500 // bytes
	keptPerEnd = 20   // of each rank, this many first and this many last lines compete for the room
	tailLines  = 20
)

// The ranks of a line, the most telling first.
const (
	rankCause = iota
	rankError
	rankHint
	ranks
)

type line struct {
	number int
	text   []byte
}

// Excerpt gives a log's distinct error lines, or else its tail, each as "123: text",
// and the number of lines in the log.
func Excerpt(ctx context.Context, log io.Reader) (excerpt string, lines int, err error) {
	e := excerpter{known: signs{}, seen: map[uint64]bool{}}
	if lines, err = eachLine(ctx, log, e.read); err != nil {
		return "", 0, err
	}
	return e.String(), lines, nil
}

type excerpter struct {
	known     signs
	seen      map[uint64]bool
	kept      [ranks][]line
	explained bool // some error says more than "it failed"
	goesOn    bool // the last line was an error that leaves its message to the next
	tail      [tailLines]line
	count     int
}

func (e *excerpter) read(number int, text []byte) {
	text = clip(text)
	slot := &e.tail[e.count%tailLines]
	slot.number, slot.text = number, append(slot.text[:0], text...)
	e.count++

	s := e.known.of(text)
	continues := e.goesOn && !s.alarming && !quietLevel.matches(text) && !frame.matches(text)
	e.goesOn = s.failure == slight && (bytes.HasSuffix(text, []byte(":")) || bytes.HasSuffix(text, []byte(" -")))
	if !s.alarming && !continues {
		return
	}
	rank := rankHint
	if s.cause && s.failure > none {
		rank = rankCause
	} else if s.cause || !s.warning {
		rank = rankError
	}
	e.explained = e.explained || rank == rankCause || s.failure == slight || s.failure == strong
	key := shape(text)
	if e.seen[key] {
		return
	}
	if len(e.seen) == maxRemembered {
		clear(e.seen)
	}
	e.seen[key] = true
	if len(e.kept[rank]) == 2*keptPerEnd {
		e.kept[rank] = slices.Delete(e.kept[rank], keptPerEnd, keptPerEnd+1)
	}
	e.kept[rank] = append(e.kept[rank], line{number, bytes.Clone(text)})
}

func (e *excerpter) String() string {
	shown, room := map[int]string{}, maxExcerpt
	show := func(l line) bool {
		text := strconv.Itoa(l.number) + ": " + printable(l.text)
		if shown[l.number] == "" && len(text) < room {
			shown[l.number], room = text, room-len(text)-1
		}
		return shown[l.number] != ""
	}
	// Wrappers repeat the exception that they wrap, so each message gets room once before any gets it twice.
	messages := map[uint64]bool{}
	showRank := func(kept []line) {
		for i := range kept {
			l := kept[i/2] // from both ends: the cause is as often first as last
			if i%2 == 0 {
				l = kept[len(kept)-1-i/2]
			}
			message := shape(l.text[max(innermost(l.text), 0):])
			messages[message] = messages[message] || show(l)
		}
	}
	showRank(e.kept[rankCause])
	showRank(e.kept[rankError])
	if !e.explained {
		for i := e.count - 1; i >= max(0, e.count-tailLines); i-- {
			if !show(e.tail[i%tailLines]) {
				break
			}
		}
	}
	if len(e.kept[rankCause]) == 0 {
		showRank(e.kept[rankHint])
	}
	for _, l := range slices.Backward(e.kept[rankCause]) {
		show(l)
	}
	var texts []string
	for _, number := range slices.Sorted(maps.Keys(shown)) {
		texts = append(texts, shown[number])
	}
	return strings.Join(texts, "\n")
}
