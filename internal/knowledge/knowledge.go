// Package knowledge recalls what a pack knows about the text that a tool returned.
package knowledge

import (
	"regexp"
	"slices"
	"strings"

	"github.com/plumb-agent/plumb/internal/lang"
	"github.com/plumb-agent/plumb/internal/markdown"
	"github.com/plumb-agent/plumb/internal/search"
)

const (
	maxHits          = 3
	maxEvidenceRunes = 1000
	maxRecallBytes   = 1 << 20
)

// Hit is an entry in one language, filled with the values that its pattern captured.
type Hit struct {
	ID       string   `json:"id,omitempty"`
	Cause    string   `json:"cause,omitempty"`
	Summary  string   `json:"summary,omitempty"`
	Advice   []string `json:"advice,omitempty"`
	Rerun    string   `json:"rerun,omitempty"`
	Evidence string   `json:"evidence,omitempty"` // the line that matched
	Keywords string   `json:"keywords,omitempty"` // the part of it that did
}

// Base is the knowledge of all packs. Earlier entries outrank later ones.
type Base struct{ entries []*Entry }

// NewBase ranks entries in the order given.
func NewBase(entries []*Entry) *Base { return &Base{entries} }

// Len counts the entries.
func (b *Base) Len() int { return len(b.entries) }

// Recall gives the best entries whose pattern matches a line of text.
func (b *Base) Recall(text string, l lang.Lang) []Hit {
	text = text[:min(len(text), maxRecallBytes)]
	var hits []Hit
	for _, entry := range b.entries {
		for line := range strings.Lines(text) {
			line = strings.TrimSpace(line)
			captured := entry.pattern.FindStringSubmatch(line)
			if captured == nil {
				continue
			}
			hit := entry.hit(l, captured)
			hit.Evidence, hit.Keywords = markdown.Shorten(line, maxEvidenceRunes), markdown.Shorten(captured[0], maxEvidenceRunes)
			if !slices.ContainsFunc(hits, func(h Hit) bool { return h.Evidence == hit.Evidence }) {
				hits = append(hits, hit)
			}
			break
		}
		if len(hits) == maxHits {
			break
		}
	}
	return hits
}

// Search gives the entries that match a query, or else those whose words are nearest to it.
func (b *Base) Search(query string, l lang.Lang) ([]Hit, error) {
	if hits := b.Recall(query, l); len(hits) > 0 {
		// The query is the model's own text, and must not come back as evidence.
		for i := range hits {
			hits[i].Evidence, hits[i].Keywords = "", ""
		}
		return hits, nil
	}
	documents := make([]string, len(b.entries))
	for i, e := range b.entries {
		words := []string{e.Cause, e.Match, e.Sample, e.Summary.Zh, e.Summary.En}
		for _, advice := range e.Advice {
			words = append(words, advice.Zh, advice.En)
		}
		documents[i] = strings.Join(words, "\n")
	}
	index, err := search.New(documents)
	if err != nil {
		return nil, err
	}
	defer index.Close()
	positions, err := index.Find(query, maxHits)
	hits := []Hit{}
	for _, i := range positions {
		hits = append(hits, b.entries[i].hit(l, nil))
	}
	return hits, err
}

var placeholder = regexp.MustCompile(`\$?\{(\w+)\}`)

func (e *Entry) hit(l lang.Lang, captured []string) Hit {
	fill := func(text lang.Text) string {
		return placeholder.ReplaceAllStringFunc(text.In(l), func(hole string) string {
			group := e.pattern.SubexpIndex(strings.Trim(hole, "{}"))
			switch {
			case group < 0:
				return hole
			case captured == nil || captured[group] == "":
				return "…"
			}
			return captured[group]
		})
	}
	hit := Hit{ID: e.ID, Cause: e.Cause, Summary: fill(e.Summary), Rerun: e.Rerun}
	for _, advice := range e.Advice {
		hit.Advice = append(hit.Advice, fill(advice))
	}
	return hit
}
