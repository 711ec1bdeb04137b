package config

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

const maxNestedDefaults = 8

var variableName = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// Text that is not a variable may be part of a password, so the message does not show it.
var errNotAVariable = errors.New("a ${ here does not start a variable; write ${NAME} or ${NAME:-default}, or $${ for the characters themselves")

// expand replaces the variables in a value. What a variable holds is not expanded again.
func (s *Settings) expand(text string) (string, error) {
	var out strings.Builder
	for {
		before, after, found := strings.Cut(text, "${")
		out.WriteString(before)
		if !found {
			return out.String(), nil
		}
		if strings.HasSuffix(before, "$") {
			out.WriteByte('{')
			text = after
			continue
		}
		end := closingBrace(after)
		if end < 0 {
			return "", errNotAVariable
		}
		value, err := s.variable(after[:end])
		if err != nil {
			return "", err
		}
		out.WriteString(value)
		text = after[end+1:]
	}
}

func closingBrace(text string) int {
	depth := 0
	for i := 0; i < len(text) && depth <= maxNestedDefaults; i++ {
		switch {
		case text[i] == '{':
			depth++
		case text[i] == '}' && depth == 0:
			return i
		case text[i] == '}':
			depth--
		}
	}
	return -1
}

func (s *Settings) variable(reference string) (string, error) {
	switch reference {
	case "workspaceFolder":
		return s.workspace(), nil
	case "workspaceFolderBasename":
		return filepath.Base(s.workspace()), nil
	case "userHome":
		return userHome()
	case "pathSeparator", "/":
		return string(filepath.Separator), nil
	}
	if strings.HasPrefix(reference, "input:") {
		return "", errors.New("${input:…} makes an editor ask for a value, which plumb does not do; put the value in an environment variable and write ${NAME}")
	}
	name, otherwise, hasDefault := strings.Cut(reference, ":-")
	name = strings.TrimPrefix(name, "env:")
	if !variableName.MatchString(name) {
		return "", errNotAVariable
	}
	value, set := os.LookupEnv(name)
	switch {
	case value == "" && hasDefault:
		return s.expand(otherwise)
	case !set:
		return "", fmt.Errorf("the environment variable %[1]s is not set; set it, or write ${%[1]s:-default}", name)
	}
	return value, nil
}

// workspace is the folder of the settings, or the project whose editor folder they are in.
func (s *Settings) workspace() string {
	if name := filepath.Base(s.Dir); name == ".vscode" || name == ".cursor" {
		return filepath.Dir(s.Dir)
	}
	return s.Dir
}
