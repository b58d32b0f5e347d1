// Command dipper is a private project memory for coding agents and their owners.
package main

import (
	"os"

	"github.com/dipper/dipper/internal/ui/cli"
)

func main() { os.Exit(cli.Main()) }
