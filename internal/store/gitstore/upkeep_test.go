package gitstore

import (
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"
)

func TestAPackedStoreTakesUnderAKilobyteAnEvent(t *testing.T) {
	t.Parallel()
	r := newReplica(t)
	const events = 700
	packings := 0
	for i := range int64(events) {
		r.append(i+1, fmt.Sprintf(`{"id":%q,"type":"note-added","subject":"note:%s","card":%q,"actor":"first",`+
			`"time":"2026-01-02T03:04:05.678Z","clock":%d,"data":{"kind":"observation","text":""}}`, rand.Text(), rand.Text(), rand.Text(), i+1))
		if r.Untidy() {
			packings++
			r.check(r.Pack(t.Context()))
		}
	}
	r.check(r.Pack(t.Context()))
	files, err := filepath.Glob(filepath.Join(r.dir, "objects", "*", "*"))
	r.check(err)
	var size int64
	for _, path := range files {
		info, err := os.Stat(path)
		r.check(err)
		size += info.Size()
	}
	loose, packs := r.Layout()
	if packings == 0 || packings > 10 || loose != 4 || packs > 4 || size > events*1000 {
		t.Errorf("%d packings left %d loose objects and %d packs, of %d bytes an event", packings, loose, packs, size/events)
	}
	t.Logf("%d bytes an event", size/events)

	r.Close()
	r.append(events+1, "{}")
	if r.objects.batch != nil {
		t.Error("the first write after packing had to start git")
	}
}

func TestPackingBesideWritersLosesNothing(t *testing.T) {
	t.Parallel()
	r := newReplica(t)
	const writers, writes = 4, 25
	var writing errgroup.Group
	for w := range writers {
		writing.Go(func() error {
			s, err := Open(r.dir)
			if err != nil {
				return err
			}
			defer s.Close()
			for i := 0; i < writes && err == nil; i++ {
				err = replica{s, t}.tryAppend(int64(10*i+1), fmt.Sprintf("%d-%d", w, i))
			}
			return err
		})
	}
	done := make(chan error, 1)
	go func() { done <- writing.Wait() }()
	for len(done) == 0 {
		r.check(r.Pack(t.Context()))
	}
	r.check(<-done)
	if got := len(strings.Fields(r.lines())); got != writers*writes {
		t.Errorf("the store holds %d events", got)
	}
	r.git("", "fsck", "--strict", "--full")
}
