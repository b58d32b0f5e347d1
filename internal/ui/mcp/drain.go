package mcp

import (
	"context"
	"errors"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// drainTime is how long calls may go on after the client's input has ended.
const drainTime = 10 * time.Second

// A draining transport answers the calls that it has read before it reports the
// end of its input. The SDK would drop them, and a client that pipes in its
// requests would lose its writes without a word.
type draining struct {
	sdk.Transport
	sdk.Connection
	// open holds, for the id of each unanswered call, a channel that its answer closes.
	open sync.Map
}

func (d *draining) Connect(ctx context.Context) (_ sdk.Connection, err error) {
	d.Connection, err = d.Transport.Connect(ctx)
	return d, err
}

func (d *draining) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := d.Connection.Read(ctx)
	// A subscription is answered only when it ends.
	if call, ok := message.(*jsonrpc.Request); ok && call.IsCall() && !strings.HasPrefix(call.Method, "subscriptions/") {
		d.open.LoadOrStore(call.ID, make(chan struct{}))
	}
	if errors.Is(err, io.EOF) {
		ctx, cancel := context.WithTimeout(ctx, drainTime)
		defer cancel()
		for _, answered := range d.open.Range {
			select {
			case <-answered.(chan struct{}):
			case <-ctx.Done():
			}
		}
	}
	return message, err
}

func (d *draining) Write(ctx context.Context, message jsonrpc.Message) error {
	err := d.Connection.Write(ctx, message)
	if answer, ok := message.(*jsonrpc.Response); ok {
		if answered, ok := d.open.LoadAndDelete(answer.ID); ok {
			close(answered.(chan struct{}))
		}
	}
	return err
}
