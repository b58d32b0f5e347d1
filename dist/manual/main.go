// Command manual writes what is generated from Dipper's help. From the top of
// the repository:
//
//	go run ./dist/manual            rewrite docs/commands.md
//	go run ./dist/manual -check     fail if that page is out of date
//	go run ./dist/manual -to DIR    write man pages and shell completions
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"

	"github.com/dipper/dipper/internal/ui/cli"
)

const page = "docs/commands.md"

func main() {
	check := flag.Bool("check", false, "fail if "+page+" is out of date")
	to := flag.String("to", "", "write man pages and completions into this folder")
	flag.Parse()
	log.SetFlags(0)

	root := cli.Commands()
	var err error
	switch {
	case *to != "":
		err = writeExtras(root, *to)
	case *check:
		if have, _ := os.ReadFile(page); string(have) != reference(root) {
			err = errors.New(page + " is out of date; run `go run ./dist/manual`")
		}
	default:
		err = os.WriteFile(page, []byte(reference(root)), 0o644)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func writeExtras(root *cobra.Command, dir string) error {
	man := filepath.Join(dir, "man")
	completions := filepath.Join(dir, "completions")
	root.DisableAutoGenTag = true
	return errors.Join(
		os.MkdirAll(man, 0o755), os.MkdirAll(completions, 0o755),
		doc.GenManTree(root, &doc.GenManHeader{Section: "1", Source: "Dipper", Manual: "Dipper Manual"}, man),
		root.GenBashCompletionFileV2(filepath.Join(completions, "dipper.bash"), true),
		root.GenZshCompletionFile(filepath.Join(completions, "_dipper")),
		root.GenFishCompletionFile(filepath.Join(completions, "dipper.fish"), true),
		root.GenPowerShellCompletionFileWithDesc(filepath.Join(completions, "dipper.ps1")),
	)
}

func reference(root *cobra.Command) string {
	var b strings.Builder
	b.WriteString("# Commands\n\n<!-- Generated from the help by `go run ./dist/manual`. -->\n\n")
	fmt.Fprintf(&b, "Every command takes these flags. [The command line](command-line.md) has what else they share.\n\n```text\n%s```\n",
		root.PersistentFlags().FlagUsages())
	for _, group := range append(root.Groups(), &cobra.Group{Title: "Other"}) {
		fmt.Fprintf(&b, "\n## %s\n", strings.TrimSuffix(group.Title, ":"))
		for _, cmd := range root.Commands() {
			if cmd.GroupID == group.ID {
				describe(&b, cmd)
			}
		}
	}
	return b.String()
}

func describe(b *strings.Builder, cmd *cobra.Command) {
	if !cmd.IsAvailableCommand() {
		return
	}
	cmd.DisableFlagsInUseLine = true
	summary, rest, _ := strings.Cut(cmd.Long, "\n")
	fmt.Fprintf(b, "\n### `%s`\n\n%s.\n", cmd.UseLine(), summary)
	parts := []string{rest, cmd.NonInheritedFlags().FlagUsages()}
	if !cmd.HasSubCommands() || cmd.HasAvailableLocalFlags() {
		parts = append(parts, "Examples:\n"+cmd.Example)
	}
	var block []string
	for _, part := range parts {
		part = strings.Trim(part, "\n")
		if part != "" {
			block = append(block, part)
		}
	}
	if block != nil {
		fmt.Fprintf(b, "\n```text\n%s\n```\n", strings.Join(block, "\n\n"))
	}
	for _, verb := range cmd.Commands() {
		describe(b, verb)
	}
}
