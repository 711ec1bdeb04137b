package pack

import (
	"maps"
	"slices"
	"strings"

	"github.com/plumb-agent/plumb/internal/expr"
	"github.com/plumb-agent/plumb/internal/knowledge"
	"github.com/plumb-agent/plumb/internal/lang"
)

// Recall gives the knowledge that a result calls up. A step, if there is one, may say where to look.
func (s *Set) Recall(step *Step, result string, l lang.Lang) []knowledge.Hit {
	if s.Knowledge.Len() == 0 {
		return nil
	}
	value := expr.Decode(result)
	if step != nil && step.Recall != nil {
		// A result of another shape than the author expected is searched whole.
		if part, err := step.Recall.Eval(value, nil); err == nil && part != nil {
			value = part
		}
	}
	return s.Knowledge.Recall(strings.Join(appendStrings(nil, value), "\n"), l)
}

func appendStrings(texts []string, value any) []string {
	switch value := value.(type) {
	case string:
		texts = append(texts, value)
	case []any:
		for _, item := range value {
			texts = appendStrings(texts, item)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			texts = appendStrings(texts, value[key])
		}
	}
	return texts
}

// KnowledgeVar makes hits available to jq.
func KnowledgeVar(hits []knowledge.Hit) any {
	return expr.Decode(expr.Encode(append([]knowledge.Hit{}, hits...)))
}
