// Command surface is built inside a release's source. It prints each of that
// release's commands, hidden ones too, and each flag, as tab-separated lines:
// the command, then the flag's name, shorthand and type.
package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/dipper/dipper/internal/cli"
)

func main() { list(cli.Commands(), nil) }

func list(cmd *cobra.Command, path []string) {
	name := strings.Join(path, " ")
	fmt.Println(name)
	cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
		fmt.Printf("%s\t%s\t%s\t%s\n", name, f.Name, f.Shorthand, f.Value.Type())
	})
	for _, sub := range cmd.Commands() {
		for _, spelling := range append([]string{sub.Name()}, sub.Aliases...) {
			list(sub, append(path[:len(path):len(path)], spelling))
		}
	}
}
