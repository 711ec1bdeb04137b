package toolbox

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// memoryLink reaches a built-in server. Closing the connection ends the server's side too.
type memoryLink struct {
	mcp.Connection
	server *mcp.Server
}

// Connect implements mcp.Transport.
func (l *memoryLink) Connect(ctx context.Context) (mcp.Connection, error) {
	ours, theirs := mcp.NewInMemoryTransports()
	if _, err := l.server.Connect(context.WithoutCancel(ctx), theirs, nil); err != nil {
		return nil, err
	}
	var err error
	l.Connection, err = ours.Connect(ctx)
	return l, err
}

// Write implements mcp.Connection.
func (l *memoryLink) Write(ctx context.Context, msg jsonrpc.Message) error {
	exchangeIn(ctx).sent.Store(true)
	return l.Connection.Write(ctx, msg)
}

func (*memoryLink) agreed(string)          {}
func (*memoryLink) explain(error) *problem { return nil }
func (*memoryLink) release()               {}
