// Package suggest finds the names that a misspelt one was probably meant to be.
package suggest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

const (
	maxNameRunes = 256
	maxListed    = 20
)

// Near gives at most limit of known that resemble name, the closest first.
func Near(name string, known []string, limit int) []string {
	size := utf8.RuneCountInString(name)
	if size == 0 || size > maxNameRunes {
		return nil
	}
	type candidate struct {
		name     string
		distance int
	}
	var found []candidate
	wanted := strings.ToLower(name)
	for _, k := range known {
		lower := strings.ToLower(k)
		distance := levenshtein.ComputeDistance(wanted, lower)
		partOf := len(wanted) >= 3 && len(lower) >= 3 && (strings.Contains(lower, wanted) || strings.Contains(wanted, lower))
		if partOf || swapsNeighbours(wanted, lower) || distance <= min(max(2, size/4), size/2) {
			found = append(found, candidate{k, distance})
		}
	}
	slices.SortFunc(found, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(a.distance, b.distance), cmp.Compare(a.name, b.name))
	})
	found = slices.Compact(found)
	var names []string
	for _, c := range found[:min(limit, len(found))] {
		names = append(names, c.name)
	}
	return names
}

// swapsNeighbours spots "xlm" for "xml": one slip of the fingers, but too many edits for a short name.
func swapsNeighbours(a, b string) bool {
	for i := 0; len(a) == len(b) && i+1 < len(a); i++ {
		if a[i] != b[i] {
			return a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:]
		}
	}
	return false
}

// Hint words the fix for an unknown name: the likely one, or else the choices.
func Hint(name string, known []string) string {
	if near := Near(name, known, 1); len(near) > 0 {
		return fmt.Sprintf("did you mean %q?", near[0])
	}
	if len(known) == 0 {
		return "there are none"
	}
	choices := slices.Sorted(slices.Values(known))
	if len(choices) > maxListed {
		choices = append(choices[:maxListed], "…")
	}
	return "use one of: " + strings.Join(choices, ", ")
}
