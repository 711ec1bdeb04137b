package plumb

import (
	"context"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/plumb-agent/plumb/internal/expr"
	"github.com/plumb-agent/plumb/internal/toolbox"
)

// Tool is a Go function that an agent can call.
type Tool struct {
	name string
	add  func(*mcp.Server)
}

// ToolOptions describe a tool.
type ToolOptions struct {
	// Reads says that the function changes nothing, so it runs unasked and is retried
	// once if it fails. By default every call waits for a person's approval.
	Reads bool
}

// NewTool makes a tool of a function, which may be called concurrently. Options may be nil.
//
// In is a struct, and gives the parameters: `json` tags name them, omitempty makes one
// optional, and `jsonschema` tags describe them. Out reaches the model as JSON, or as it is if it is a string.
func NewTool[In, Out any](name, description string, run func(context.Context, In) (Out, error), options *ToolOptions) Tool {
	described := &mcp.Tool{Name: name, Description: description, Annotations: &mcp.ToolAnnotations{ReadOnlyHint: options != nil && options.Reads}}
	handle := func(ctx context.Context, _ *mcp.CallToolRequest, in In) (result *mcp.CallToolResult, _ any, err error) {
		defer recoverInto(&err, "tool "+name+" panicked")
		out, err := run(ctx, in)
		if err != nil {
			return nil, nil, err
		}
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: expr.Text(out)}}}, nil, nil
	}
	return Tool{name: name, add: func(server *mcp.Server) { mcp.AddTool(server, described, handle) }}
}

func recoverInto(err *error, what string) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("%s: %v", what, cause)
	}
}

func serve(tools []Tool) (builtins []toolbox.Builtin, err error) {
	if len(tools) == 0 {
		return nil, nil
	}
	// The SDK panics on a type that has no schema.
	defer recoverInto(&err, "a tool's input must be a struct that JSON can hold")
	server := mcp.NewServer(&mcp.Implementation{Name: "go"}, nil)
	named := map[string]bool{}
	for _, tool := range tools {
		if tool.name == "" || named[tool.name] {
			return nil, fmt.Errorf("tool %q needs a name of its own; make each with NewTool", tool.name)
		}
		named[tool.name] = true
		tool.add(server)
	}
	return []toolbox.Builtin{{Name: "go", Server: server}}, nil
}
