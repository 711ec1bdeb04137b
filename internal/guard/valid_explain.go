package guard

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/plumb-agent/plumb/internal/suggest"
)

const (
	validMaxFaults     = 3
	validMaxChoices    = 12
	validMaxShownRunes = 80
	// In shorter names one letter makes another word: date, data, rate.
	validMinSlipRunes = 5
)

// validExplain says in one sentence what is wrong with the arguments, if anything.
func validExplain(schema *jsonschema.Schema, arguments map[string]any) error {
	report := validReport{root: validViewOf(schema), arguments: arguments}
	faults := validMisspelt(report.root, arguments, "")
	var invalid *jsonschema.ValidationError
	if len(faults) == 0 && errors.As(schema.Validate(arguments), &invalid) {
		faults = report.faults(invalid)
	}
	if len(faults) == 0 {
		return nil
	}
	slices.Sort(faults)
	faults = slices.Compact(faults)
	return errors.New(strings.Join(faults[:min(len(faults), validMaxFaults)], "; "))
}

// validMisspelt finds arguments that a tool would ignore in silence although the
// model meant a declared one.
func validMisspelt(view validView, value any, path string) (faults []string) {
	if len(view) == 0 {
		return nil
	}
	switch v := value.(type) {
	case []any:
		for i, item := range v {
			faults = append(faults, validMisspelt(view.item(i), item, fmt.Sprintf("%s[%d]", path, i))...)
		}
	case map[string]any:
		absent := slices.DeleteFunc(view.names(), func(name string) bool { _, given := v[name]; return given })
		for _, key := range slices.Sorted(maps.Keys(v)) {
			meant := slices.IndexFunc(absent, func(name string) bool { return validIsSlip(key, name) })
			if meant >= 0 && !view.declares(key) {
				faults = append(faults, fmt.Sprintf("unknown argument %s, did you mean %s?", validShow(validJoin(path, key)), validShow(absent[meant])))
			}
			faults = append(faults, validMisspelt(view.member(key), v[key], validJoin(path, key))...)
		}
	}
	return faults
}

// validIsSlip reports whether two names differ only in case and separators, and
// by at most one letter or one swap of neighbours.
func validIsSlip(typed, declared string) bool {
	letters := func(name string) []rune {
		return slices.DeleteFunc([]rune(strings.ToLower(name)), func(r rune) bool { return strings.ContainsRune("_-. ", r) })
	}
	a, b := letters(typed), letters(declared)
	long := max(len(a), len(b)) >= validMinSlipRunes
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	switch {
	case len(a)+len(b) == 0:
		return true
	case slices.ContainsFunc(a, unicode.IsDigit) || slices.ContainsFunc(b, unicode.IsDigit):
		return false
	case len(a) == 2 && len(b) == 2:
		return a[0] == b[1] && a[1] == b[0]
	}
	return long && len(a) <= 1 && len(b) <= 1
}

type validReport struct {
	root      validView
	arguments map[string]any
}

// locate gives the path of a value as a model would write it, and the value.
func (r validReport) locate(location []string) (path string, value any, view validView) {
	value, view = r.arguments, r.root
	for _, step := range location {
		switch v := value.(type) {
		case []any:
			if i, err := strconv.Atoi(step); err == nil && i < len(v) {
				path, value, view = path+"["+step+"]", v[i], view.item(i)
			}
		case map[string]any:
			path, value, view = validJoin(path, step), v[step], view.member(step)
		}
	}
	return path, value, view
}

func (r validReport) faults(e *jsonschema.ValidationError) (faults []string) {
	path, value, view := r.locate(e.InstanceLocation)
	switch k := e.ErrorKind.(type) {
	case *kind.RefCycle:
		return nil // the schema's fault, which no call could mend
	case *kind.Schema, *kind.Group, *kind.Reference, *kind.AllOf:
		for _, cause := range e.Causes {
			faults = append(faults, r.faults(cause)...)
		}
		return faults
	case *kind.AnyOf, *kind.OneOf:
		if len(e.Causes) > 0 {
			return r.alternatives(e)
		}
	case *kind.Required:
		return []string{"missing " + validNames(path, k.Missing)}
	case *kind.DependentRequired:
		return []string{fmt.Sprintf("missing %s, which %s needs", validNames(path, k.Missing), validShow(k.Prop))}
	case *kind.Dependency:
		return []string{fmt.Sprintf("missing %s, which %s needs", validNames(path, k.Missing), validShow(k.Prop))}
	case *kind.AdditionalProperties:
		unknown := slices.Min(k.Properties)
		hint := "leave it out"
		if names := view.names(); len(names) > 0 {
			hint = suggest.Hint(unknown, names)
		}
		return []string{fmt.Sprintf("unknown argument %s, %s", validShow(validJoin(path, unknown)), hint)}
	}
	return []string{validSubject(path) + " " + validRule(e.ErrorKind, value)}
}

// alternatives explains a value that fits no branch, by the branch it came nearest to.
func (r validReport) alternatives(e *jsonschema.ValidationError) []string {
	var types []string
	var choices []any
	var branches [][]string
	for _, branch := range e.Causes {
		leaf := branch
		for len(leaf.Causes) == 1 {
			leaf = leaf.Causes[0]
		}
		if len(leaf.InstanceLocation) == len(e.InstanceLocation) {
			switch k := leaf.ErrorKind.(type) {
			case *kind.Type:
				types = append(types, k.Want...)
				continue
			case *kind.Const:
				choices = append(choices, k.Want)
				continue
			case *kind.Enum:
				choices = append(choices, k.Want...)
				continue
			}
		}
		branches = append(branches, r.faults(branch))
	}
	path, value, _ := r.locate(e.InstanceLocation)
	switch {
	case len(branches) > 0:
		return slices.MinFunc(branches, func(a, b []string) int { return cmp.Compare(len(a), len(b)) })
	case len(choices) > 0:
		return []string{validSubject(path) + " " + validRule(&kind.Enum{Want: choices}, value)}
	}
	return []string{validSubject(path) + " " + validRule(&kind.Type{Want: slices.Compact(types)}, value)}
}

func validRule(broken jsonschema.ErrorKind, value any) string {
	must := func(rule string) string { return "must " + rule + ", not " + validShow(value) }
	switch k := broken.(type) {
	case *kind.Type:
		return must("be of type " + strings.Join(k.Want, " or "))
	case *kind.Enum:
		return must("be one of " + validList(k.Want))
	case *kind.Const:
		return must("be " + validShow(k.Want))
	case *kind.Pattern:
		return must("match " + k.Want)
	case *kind.Format:
		return must("have the format " + k.Want)
	case *kind.Minimum:
		return must("be at least " + validDecimal(k.Want))
	case *kind.Maximum:
		return must("be at most " + validDecimal(k.Want))
	case *kind.ExclusiveMinimum:
		return must("be more than " + validDecimal(k.Want))
	case *kind.ExclusiveMaximum:
		return must("be less than " + validDecimal(k.Want))
	case *kind.MultipleOf:
		return must("be a multiple of " + validDecimal(k.Want))
	case *kind.MinLength:
		return fmt.Sprintf("must have %d or more characters", k.Want)
	case *kind.MaxLength:
		return fmt.Sprintf("must have %d or fewer characters", k.Want)
	case *kind.MinItems:
		return fmt.Sprintf("must have %d or more items", k.Want)
	case *kind.MaxItems:
		return fmt.Sprintf("must have %d or fewer items", k.Want)
	case *kind.UniqueItems:
		return "must not repeat an item"
	case *kind.FalseSchema:
		return "is not allowed, leave it out"
	case *kind.Not:
		return "must not be " + validShow(value)
	case *kind.OneOf:
		return "must fit only one of the allowed forms"
	}
	return "must fit the schema: " + broken.LocalizedString(message.NewPrinter(language.English))
}

func validSubject(path string) string {
	if path == "" {
		return "the arguments"
	}
	return validShow(path)
}

func validJoin(path, key string) string {
	if path == "" {
		return key
	}
	return path + "." + key
}

func validNames(path string, keys []string) string {
	names := make([]any, len(keys))
	for i, key := range keys {
		names[i] = validJoin(path, key)
	}
	return validList(names)
}

func validList(values []any) string {
	var shown []string
	for _, value := range values[:min(len(values), validMaxChoices)] {
		shown = append(shown, validShow(value))
	}
	if len(values) > validMaxChoices {
		shown = append(shown, "…")
	}
	return strings.Join(shown, ", ")
}

// validShow words a value briefly and on one line.
func validShow(value any) string {
	shorten := func(text string) string {
		if runes := []rune(text); len(runes) > validMaxShownRunes {
			return string(runes[:validMaxShownRunes]) + "…"
		}
		return text
	}
	switch v := value.(type) {
	case nil:
		return "null"
	case string:
		return strconv.Quote(shorten(v))
	case json.Number:
		return shorten(string(v))
	case bool:
		return strconv.FormatBool(v)
	}
	return "an " + validTypeOf(value)
}
