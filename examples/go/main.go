// This program gives an agent a Go function as a tool, and a pack that uses it. It needs no model.
//
//	go run ./examples/go "can I borrow Middlemarch?"
package main

import (
	"cmp"
	"context"
	"embed"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/plumb-agent/plumb"
)

//go:embed library
var files embed.FS

type query struct {
	Title string `json:"title" jsonschema:"The book's title"`
}

type book struct {
	Copies int    `json:"copies"`
	Shelf  string `json:"shelf"`
}

var catalogue = map[string]book{"moby dick": {3, "F12"}, "middlemarch": {0, "F7"}}

func findBook(_ context.Context, q query) (book, error) {
	found, ok := catalogue[strings.ToLower(q.Title)]
	if !ok {
		return book{}, fmt.Errorf("the catalogue has no %q", q.Title)
	}
	return found, nil
}

func main() {
	question := cmp.Or(strings.Join(os.Args[1:], " "), "Is Moby Dick available?")
	if err := run(context.Background(), question, os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, question string, out io.Writer) error {
	// A real program keeps its settings, pack and journal in a folder that lasts.
	home, err := os.MkdirTemp("", "library")
	if err != nil {
		return err
	}
	defer os.RemoveAll(home)
	if err := os.CopyFS(home, files); err != nil {
		return err
	}

	agent, err := plumb.Open(ctx, &plumb.Options{
		Config: filepath.Join(home, "library", "plumb.yaml"),
		Home:   home,
		Tools:  []plumb.Tool{plumb.NewTool("find_book", "Copies of a book on the shelf.", findBook, &plumb.ToolOptions{Reads: true})},
	})
	if err != nil {
		return err
	}
	defer agent.Close()

	for event, err := range agent.Stream(ctx, question, nil) {
		switch {
		case err != nil:
			return err
		case event.Kind == plumb.EventCall:
			fmt.Fprintf(out, "calling %s %s\n", event.Name, event.Arguments)
		case event.Kind == plumb.EventDone:
			fmt.Fprintln(out, event.Result.Answer)
		}
	}
	return nil
}
