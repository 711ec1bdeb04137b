// Command plumb turns a team's APIs and runbooks into an agent that can be trusted on call.
package main

import (
	"os"

	"github.com/plumb-agent/plumb/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:])) }
