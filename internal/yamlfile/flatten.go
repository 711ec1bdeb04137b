package yamlfile

import (
	"strings"

	"go.yaml.in/yaml/v3"
)

const maxCopiedValues = 200_000

// flattener replaces aliases and << merges by copies, so that all other code meets a plain tree.
type flattener struct {
	root   Node
	open   map[*yaml.Node]bool // the anchored values that are being flattened
	copied int
}

func (f *flattener) flatten(node *yaml.Node) error {
	at := f.root.wrap(node)
	if node.Kind == yaml.AliasNode {
		if f.open[node.Alias] {
			return at.Errorf("this alias is inside the value that it names; move it out")
		}
		line := node.Line
		*node = *f.clone(node.Alias)
		node.Line = line
		if f.copied > maxCopiedValues {
			return at.Errorf("aliases repeat more than %d values; use fewer", maxCopiedValues)
		}
		return nil
	}
	if node.Style&yaml.TaggedStyle != 0 && !strings.HasPrefix(node.Tag, "!!") {
		return at.Errorf("a value that starts with ! must be in quotes")
	}
	if node.Anchor != "" {
		f.open[node] = true
		defer delete(f.open, node)
	}
	for _, child := range node.Content {
		if err := f.flatten(child); err != nil {
			return err
		}
	}
	if node.Kind == yaml.MappingNode {
		return f.merge(node)
	}
	return nil
}

func (f *flattener) clone(node *yaml.Node) *yaml.Node {
	f.copied++
	twin := *node
	twin.Content = make([]*yaml.Node, len(node.Content))
	for i, child := range node.Content {
		twin.Content[i] = f.clone(child)
	}
	return &twin
}

// merge refuses a repeated key, and adds the keys under << that the map lacks.
func (f *flattener) merge(node *yaml.Node) error {
	var content, sources []*yaml.Node
	lines := map[string]int{}
	for i := 0; i < len(node.Content); i += 2 {
		key, value := node.Content[i], node.Content[i+1]
		line, repeated := lines[key.Value]
		switch {
		case key.Kind != yaml.ScalarNode:
			return f.root.wrap(key).Errorf("a key must be plain text; put a value that starts with { or [ in quotes")
		case repeated:
			return f.root.wrap(key).Errorf("the key %q is on line %d too; remove one", keyName(key.Value), line)
		case key.ShortTag() != "!!merge":
			lines[key.Value] = key.Line
			content = append(content, key, value)
		case value.Kind == yaml.SequenceNode:
			sources = append(sources, value.Content...)
		default:
			sources = append(sources, value)
		}
	}
	for _, source := range sources {
		if source.Kind != yaml.MappingNode {
			return f.root.wrap(source).Errorf("<< must name keys and values, as in <<: *defaults")
		}
		for i := 0; i < len(source.Content); i += 2 {
			if key := source.Content[i]; lines[key.Value] == 0 {
				lines[key.Value] = key.Line
				content = append(content, key, source.Content[i+1])
			}
		}
	}
	node.Content = content
	return nil
}
