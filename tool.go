package plumb

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/plumb-agent/plumb/internal/expr"
	"github.com/plumb-agent/plumb/internal/toolbox"
)

// Tool is a Go function that an agent can call.
type Tool struct {
	name string
	add  func(*mcp.Server) error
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
		// A result that cannot be encoded would otherwise pass for empty data.
		if _, err := json.Marshal(out); err != nil {
			return nil, nil, fmt.Errorf("tool %s ran, but its result is not JSON: %w", name, err)
		}
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: expr.Text(out)}}}, nil, nil
	}
	return Tool{name: name, add: func(server *mcp.Server) (err error) {
		// The SDK panics on a type that has no schema.
		defer recoverInto(&err, fmt.Sprintf("the input of tool %q must be a struct that JSON can hold", name))
		mcp.AddTool(server, described, handle)
		return nil
	}}
}

func recoverInto(err *error, what string) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("%s: %v", what, cause)
	}
}

func serve(tools []Tool) ([]toolbox.Builtin, error) {
	if len(tools) == 0 {
		return nil, nil
	}
	server := mcp.NewServer(&mcp.Implementation{Name: "go"}, nil)
	named := map[string]bool{}
	for _, tool := range tools {
		if tool.name == "" || named[tool.name] {
			return nil, fmt.Errorf("tool %q needs a name of its own; make each with NewTool", tool.name)
		}
		named[tool.name] = true
		if err := tool.add(server); err != nil {
			return nil, err
		}
	}
	return []toolbox.Builtin{{Name: "go", Server: server}}, nil
}
