// Package search ranks short documents in Chinese and English by a query.
package search

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"

	"github.com/blevesearch/bleve/v2"
	"github.com/blevesearch/bleve/v2/analysis/analyzer/custom"
	"github.com/blevesearch/bleve/v2/analysis/lang/cjk"
	"github.com/blevesearch/bleve/v2/analysis/lang/en"
	"github.com/blevesearch/bleve/v2/analysis/token/lowercase"
	"github.com/blevesearch/bleve/v2/analysis/token/porter"
	"github.com/blevesearch/bleve/v2/analysis/tokenizer/unicode"
	"github.com/blevesearch/bleve/v2/index/scorch"

	"github.com/plumb-agent/plumb/internal/markdown"
)

const (
	maxQueryRunes = 1000
	field         = "text"
)

// Index is an in-memory index. It is safe for concurrent use.
type Index struct{ bleve bleve.Index }

// New indexes documents; Find names them by their position.
func New(documents []string) (*Index, error) {
	mapping := bleve.NewIndexMapping()
	err := mapping.AddCustomAnalyzer("mixed", map[string]any{
		"type":          custom.Name,
		"tokenizer":     unicode.Name,
		"token_filters": []string{cjk.WidthName, lowercase.Name, cjk.BigramName, en.StopName, porter.Name},
	})
	if err != nil {
		return nil, fmt.Errorf("set up search: %w", err)
	}
	mapping.DefaultAnalyzer = "mixed"
	text := bleve.NewTextFieldMapping()
	text.Store, text.IncludeInAll, text.IncludeTermVectors, text.DocValues = false, false, false, false
	mapping.DefaultMapping.AddFieldMappingsAt(field, text)

	index, err := bleve.NewUsing("", mapping, scorch.Name, scorch.Name, nil)
	if err != nil {
		return nil, fmt.Errorf("set up search: %w", err)
	}
	batch := index.NewBatch()
	for i, document := range documents {
		// Padded ids make ties fall in the documents' order.
		err = errors.Join(err, batch.Index(fmt.Sprintf("%09d", i), map[string]string{field: splitNames(document)}))
	}
	if err = errors.Join(err, index.Batch(batch)); err != nil {
		return nil, errors.Join(fmt.Errorf("index for search: %w", err), index.Close())
	}
	return &Index{index}, nil
}

// Find gives the positions of at most limit documents, the best first.
func (x *Index) Find(query string, limit int) ([]int, error) {
	match := bleve.NewMatchQuery(splitNames(markdown.Shorten(query, maxQueryRunes)))
	match.SetField(field)
	request := bleve.NewSearchRequestOptions(match, limit, 0, false)
	request.SortBy([]string{"-_score", "_id"})
	result, err := x.bleve.Search(request)
	if err != nil {
		return nil, fmt.Errorf("search: %w", err)
	}
	positions := make([]int, len(result.Hits))
	for i, hit := range result.Hits {
		positions[i], _ = strconv.Atoi(hit.ID) // written by New
	}
	return positions, nil
}

// Close frees the index.
func (x *Index) Close() error { return x.bleve.Close() }

var (
	joiners  = regexp.MustCompile(`[._:]`)
	humps    = regexp.MustCompile(`([a-z0-9])([A-Z])`)
	acronyms = regexp.MustCompile(`([A-Z]{2})([A-Z][a-z]{2})`)
)

// splitNames lets "invoice" find getInvoice, and OutOfMemoryError find java.lang.OutOfMemoryError.
// The unsplit words stay, for a query typed in lower case.
func splitNames(text string) string {
	words := joiners.ReplaceAllString(text, " ")
	if split := acronyms.ReplaceAllString(humps.ReplaceAllString(words, "$1 $2"), "$1 $2"); split != words {
		return words + " " + split
	}
	return words
}
