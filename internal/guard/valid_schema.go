package guard

import (
	"crypto/sha256"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"sync"
	"time"

	"github.com/dlclark/regexp2"
	"github.com/santhosh-tekuri/jsonschema/v6"
)

const (
	validMaxCached = 2048
	validMatchTime = 100 * time.Millisecond
	validSchemaURL = "tool:///schema.json"
)

var validSchemas validCache

type validCache struct {
	mu      sync.Mutex
	schemas map[[sha256.Size]byte]*jsonschema.Schema
}

// compiled gives nil for a schema of which nothing can be used.
func (c *validCache) compiled(schema json.RawMessage) *jsonschema.Schema {
	key := sha256.Sum256(schema)
	c.mu.Lock()
	compiled, found := c.schemas[key]
	c.mu.Unlock()
	if found {
		return compiled
	}
	compiled = validCompile(schema)

	c.mu.Lock()
	defer c.mu.Unlock()
	if c.schemas == nil {
		c.schemas = map[[sha256.Size]byte]*jsonschema.Schema{}
	}
	for victim := range c.schemas {
		if len(c.schemas) < validMaxCached {
			break
		}
		delete(c.schemas, victim)
	}
	c.schemas[key] = compiled
	return compiled
}

// validCompile takes the schema at its word first. Servers also name no draft or
// the wrong one, so it then tries each, and last keeps only the sound keywords.
func validCompile(schema json.RawMessage) *jsonschema.Schema {
	parsed, _ := validParse(string(schema))
	document, ok := parsed.(map[string]any)
	if !ok {
		return nil
	}
	if compiled := validCompileAs(document, jsonschema.Draft2020); compiled != nil {
		return compiled
	}
	delete(document, "$schema")
	for _, draft := range []*jsonschema.Draft{jsonschema.Draft2020, jsonschema.Draft7, jsonschema.Draft4} {
		if compiled := validCompileAs(document, draft); compiled != nil {
			return compiled
		}
	}
	return validCompileAs(validSalvage(document), jsonschema.Draft2020)
}

func validCompileAs(document map[string]any, draft *jsonschema.Draft) *jsonschema.Schema {
	compiler := jsonschema.NewCompiler()
	compiler.DefaultDraft(draft)
	compiler.UseLoader(jsonschema.SchemeURLLoader{}) // a server's $ref may reach no file and no host
	compiler.UseRegexpEngine(validRegexp)
	if compiler.AddResource(validSchemaURL, document) != nil {
		return nil
	}
	compiled, _ := compiler.Compile(validSchemaURL)
	return compiled
}

// validSalvage keeps the shape of a faulty schema. It only ever drops rules, so
// it refuses nothing that the author meant to allow.
func validSalvage(schema any) map[string]any {
	source, _ := schema.(map[string]any)
	kept := map[string]any{}
	for _, keyword := range []string{"type", "enum", "required"} {
		rule, found := source[keyword]
		if found && validCompileAs(map[string]any{keyword: rule}, jsonschema.Draft2020) != nil {
			kept[keyword] = rule
		}
	}
	if items, ok := source["items"].(map[string]any); ok && source["prefixItems"] == nil {
		kept["items"] = validSalvage(items)
	}
	if properties, ok := source["properties"].(map[string]any); ok {
		salvaged := map[string]any{}
		for name, property := range properties {
			salvaged[name] = validSalvage(property)
		}
		kept["properties"] = salvaged
		if source["additionalProperties"] == false && source["patternProperties"] == nil {
			kept["additionalProperties"] = false
		}
	}
	return kept
}

// validRegexp prefers Go's linear engine, and backtracks only for what that
// lacks, such as look-ahead.
func validRegexp(pattern string) (jsonschema.Regexp, error) {
	if linear, err := regexp.Compile(pattern); err == nil {
		return linear, nil
	}
	backtracking, _ := regexp2.Compile(pattern, regexp2.ECMAScript)
	if backtracking != nil {
		backtracking.MatchTimeout = validMatchTime
	}
	return validPattern{pattern, backtracking}, nil
}

// validPattern gives a value the benefit of the doubt when the pattern is
// unreadable or too slow.
type validPattern struct {
	source   string
	compiled *regexp2.Regexp
}

func (p validPattern) String() string { return p.source }

func (p validPattern) MatchString(text string) bool {
	if p.compiled == nil {
		return true
	}
	matched, err := p.compiled.MatchString(text)
	return matched || err != nil
}

// validParts gives the schemas that apply to a value whenever s does.
func validParts(s *jsonschema.Schema) []*jsonschema.Schema {
	parts := slices.Clone(s.AllOf)
	if s.Ref != nil {
		parts = append(parts, s.Ref)
	}
	if s.DynamicRef != nil {
		parts = append(parts, s.DynamicRef.Ref)
	}
	return parts
}

// validView is every schema that may have a say about one value.
type validView []*jsonschema.Schema

func validViewOf(schemas ...*jsonschema.Schema) validView {
	var view validView
	seen := map[*jsonschema.Schema]bool{nil: true}
	for queue := slices.Clone(schemas); len(queue) > 0; queue = queue[1:] {
		if s := queue[0]; !seen[s] {
			seen[s] = true
			view = append(view, s)
			queue = append(queue, slices.Concat(validParts(s), s.AnyOf, s.OneOf, []*jsonschema.Schema{s.Then, s.Else})...)
		}
	}
	return view
}

func (v validView) child(pick func(*jsonschema.Schema) *jsonschema.Schema) validView {
	children := make([]*jsonschema.Schema, len(v))
	for i, s := range v {
		children[i] = pick(s)
	}
	return validViewOf(children...)
}

func (v validView) member(key string) validView {
	return v.child(func(s *jsonschema.Schema) *jsonschema.Schema { return validMember(s, key) })
}

func (v validView) item(index int) validView {
	return v.child(func(s *jsonschema.Schema) *jsonschema.Schema { return validItem(s, index) })
}

func (v validView) names() []string {
	var names []string
	for _, s := range v {
		names = slices.AppendSeq(names, maps.Keys(s.Properties))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (v validView) declares(key string) bool {
	return slices.ContainsFunc(v, func(s *jsonschema.Schema) bool {
		return validDeclared(s, key) != nil || slices.Contains(s.Required, key)
	})
}

func validDeclared(s *jsonschema.Schema, key string) *jsonschema.Schema {
	if property := s.Properties[key]; property != nil {
		return property
	}
	var first *jsonschema.Schema // by location, as the map has no order
	for pattern, property := range s.PatternProperties {
		if pattern.MatchString(key) && (first == nil || property.Location < first.Location) {
			first = property
		}
	}
	return first
}

func validMember(s *jsonschema.Schema, key string) *jsonschema.Schema {
	if property := validDeclared(s, key); property != nil {
		return property
	}
	other, _ := s.AdditionalProperties.(*jsonschema.Schema)
	return other
}

func validItem(s *jsonschema.Schema, index int) *jsonschema.Schema {
	leading, rest := s.PrefixItems, s.Items2020
	switch items := s.Items.(type) {
	case *jsonschema.Schema:
		rest = items
	case []*jsonschema.Schema:
		leading = items
		rest, _ = s.AdditionalItems.(*jsonschema.Schema)
	}
	if index < len(leading) {
		return leading[index]
	}
	return rest
}
