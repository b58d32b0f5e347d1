//go:build unix

// Command bench times whole Dipper processes beside an empty Go program,
// Taskwarrior and Backlog.md, on the same cards, and prints the result as
// Markdown. Run it from the top of the repository:
//
//	go run ./bench
//
// With -recall FOLDER it scores retrieval instead, beside BM25.
//
// It is a benchmark, not a test: it reports a missed target and exits 0.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
)

type options struct {
	small, large  int
	rounds        int
	files         int
	peers         bool
	cards         bool
	privacy       bool
	conversations int
	keep          string
	questions     string
}

func main() {
	var o options
	flag.IntVar(&o.small, "small", 1000, "cards in the small store")
	flag.IntVar(&o.large, "large", 10000, "cards in the large store")
	flag.IntVar(&o.rounds, "rounds", 41, "times each command is run")
	flag.IntVar(&o.files, "files", 50000, "files in the large checkout, or 0 for none")
	flag.BoolVar(&o.peers, "peers", true, "also time task and backlog, where they are on PATH")
	flag.StringVar(&o.keep, "keep", "", "build everything in this new folder, and leave it there")
	flag.StringVar(&o.questions, "recall", "", "time nothing, and score retrieval on the sets of questions in this folder")
	flag.IntVar(&o.conversations, "conversations", 500, "transcripts to read, or 0 for none")
	flag.BoolVar(&o.cards, "cards", true, "time the commands on cards, and imports")
	flag.BoolVar(&o.privacy, "privacy", true, "time an encrypted sync, and erasing, in a store of the large size")
	peak := flag.Bool("peak", false, "run the arguments as a command, and print its peak memory")
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	var err error
	if *peak {
		err = printPeak(ctx, flag.Args())
	} else {
		err = run(ctx, o)
	}
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, o options) (err error) {
	dir := o.keep
	if dir == "" {
		dir, err = os.MkdirTemp("", "dipper-bench-")
		defer os.RemoveAll(dir)
	} else {
		err = os.Mkdir(dir, 0o700)
	}
	if err != nil {
		return fmt.Errorf("make a folder to work in: %w", err)
	}
	if o.questions != "" {
		return scoreRetrieval(ctx, os.Stdout, o.questions, dir)
	}
	l := newLab(ctx, dir, o.rounds)
	if o.cards {
		r := measure(l, o)
		if l.err != nil {
			return l.err
		}
		r.print(os.Stdout)
	}
	if o.privacy {
		measurePrivacy(l, o.large, os.Stdout)
	}
	if o.conversations > 0 {
		measureConversations(l, o.conversations, os.Stdout)
	}
	return l.err
}
