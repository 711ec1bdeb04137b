package files

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/plumb-agent/plumb/internal/suggest"
)

// maxOpenParts bounds the ways in which one name can be split.
const maxOpenParts = 4

// field is a placeholder of a pattern.
type field int

const (
	literal field = iota
	wildcard
	taskField
	projectField
	workflowField
	runField
	dateField
	yearField // these three are {date} as nested folders
	monthField
	dayField
	fieldCount
)

var placeholders = map[string]field{
	"{task}": taskField, "{project}": projectField, "{workflow}": workflowField, "{run}": runField, "{date}": dateField,
}

// open reports whether the field can be any text.
func (f field) open() bool { return f >= wildcard && f <= runField }

type part struct {
	field field
	text  string // of a literal
}

// step is a way to read the name of one folder or file.
type step struct {
	parts []part
	next  []step // the ways to read the names inside; none for a file
}

// pattern says where logs lie.
type pattern struct {
	text  string
	root  string // the fixed folder that it starts with
	steps []step
	has   [fieldCount]bool
}

var token = regexp.MustCompile(`\{[^{}]*\}|\*+|[^{}*]+|[{}]`)

// parsePattern reads a path whose separator is /.
func parsePattern(text string) (*pattern, error) {
	clean := path.Clean(text)
	if strings.HasPrefix(text, "//") {
		clean = "/" + clean // a Windows share
	}
	fixed := clean
	if first := strings.IndexAny(clean, "{*"); first >= 0 {
		fixed = clean[:first]
	}
	p := &pattern{text: text, root: fixed[:strings.LastIndex(fixed, "/")+1]}
	var names [][]part
	for name := range strings.SplitSeq(clean[len(p.root):], "/") {
		parts, err := parseName(name)
		if err != nil {
			return nil, err
		}
		for _, part := range parts {
			p.has[part.field] = true
		}
		names = append(names, parts)
	}
	if !p.has[taskField] {
		return nil, errors.New(`it has no {task}; mark where the task's name stands, as in "logs/{task}/{date}.log"`)
	}
	p.steps = link(names)
	return p, nil
}

func parseName(name string) ([]part, error) {
	var parts []part
	open := 0
	for _, text := range token.FindAllString(name, -1) {
		f, known := placeholders[strings.ToLower(text)]
		switch {
		case known:
		case text == "*":
			f = wildcard
		case text[0] == '*':
			return nil, errors.New("** is not supported; write one * for each level of folders")
		case strings.ContainsAny(text, "{}"):
			return nil, fmt.Errorf("unknown placeholder %s; %s", text, suggest.Hint(text, []string{"{task}", "{date}", "{run}", "{project}", "{workflow}"}))
		}
		if f.open() {
			open++
		}
		parts = append(parts, part{f, text})
	}
	if open > maxOpenParts {
		return nil, fmt.Errorf("%q has more than %d of * and placeholders other than {date}; use fewer", name, maxOpenParts)
	}
	return parts, nil
}

// link chains the names. One that starts with {date} may also be year/month/day folders.
func link(names [][]part) []step {
	var next []step
	for _, parts := range slices.Backward(names) {
		steps := []step{{parts, next}}
		if parts[0].field == dateField {
			day := step{append([]part{{field: dayField}}, parts[1:]...), next}
			month := step{[]part{{field: monthField}}, []step{day}}
			steps = append(steps, step{[]part{{field: yearField}}, []step{month}})
		}
		next = steps
	}
	return next
}
