package app

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/dipper/dipper/internal/cards"
	"github.com/dipper/dipper/internal/gitcmd"
)

// plannedFamilies returns a tranche of n families, in each of which the children form a chain.
func plannedFamilies(n, children int) TrancheRequest {
	req := TrancheRequest{Title: "Families"}
	for f := range n {
		top := fmt.Sprint("f", f)
		req.Nodes = append(req.Nodes, Node{top, cards.Patch{Title: &top}})
		for c := range children {
			key := fmt.Sprint(top, "c", c)
			child := Node{key, cards.Patch{Title: &key, Parent: &top}}
			if c > 0 {
				child.DependsOn = &[]string{fmt.Sprint(top, "c", c-1)}
			}
			req.Nodes = append(req.Nodes, child)
		}
	}
	return req
}

func TestAConstellationDrawsUnfinishedWorkFirstAndFoldsTheRest(t *testing.T) {
	f, ctx := newLoopFixture(t), t.Context()
	made, err := f.CreateTranche(ctx, plannedFamilies(8, 2))
	f.must(err)
	id := map[string]string{}
	for _, c := range made.Cards {
		id[c.Key] = c.ID
	}
	move := func(key string, status cards.Status) {
		_, err := f.SetStatus(ctx, StatusRequest{Target: Target{Card: id[key]}, Status: status, Reason: "so"})
		f.must(err)
	}
	move("f0c0", cards.Done)
	move("f0c1", cards.Done)
	move("f0", cards.Done)
	move("f7c0", cards.InProgress)
	f.create(cards.Patch{Title: new("loose"), DependsOn: &[]string{id["f3c1"]}})

	for _, test := range []struct {
		req  ConstellationRequest
		want string
		next int
	}{
		{ConstellationRequest{}, "[[f7c0 f7 f7c1] [f1c0 f1 f1c1] [f2c0 f2 f2c1] [f3c0 f3 f3c1] [f4c0 f4 f4c1] [f5c0 f5 f5c1] [f6c0 f6 f6c1] [loose] []]", 0},
		{ConstellationRequest{Limit: 12}, "[[f7c0 f7] [f1c0 f1] [f2c0 f2] [f3c0 f3] [f4c0 f4] [f5c0 f5] [] [] []]", 24},
		{ConstellationRequest{Limit: 1}, "[[f7c0] []]", 2},
		{ConstellationRequest{Family: id["f3c1"]}, "[[f3c1 f3 f3c0] [loose]]", 0},
		{ConstellationRequest{Family: id["f0"]}, "[[f0 f0c0 f0c1]]", 0},
		{ConstellationRequest{Stage: "in-progress"}, "[[f7c0]]", 0},
		{ConstellationRequest{Loose: true}, "[[loose]]", 0},
		{ConstellationRequest{Tranche: "Families", Loose: true}, "[]", 0},
	} {
		c, err := f.Constellation(ctx, test.req)
		f.must(err)
		got := fmt.Sprint(each(c.Clusters, func(c Cluster) []string {
			return each(c.Cards, func(card LinkedCard) string { return card.Title })
		}))
		if got != test.want || c.NextLimit != test.next {
			t.Errorf("%+v draws %s and offers %d, want %s and %d", test.req, got, c.NextLimit, test.want, test.next)
		}
		if got := fmt.Sprint(c.Stages); got != "map[done:3 in-progress:1 planned:15 ready:6]" {
			t.Errorf("%+v counts %s", test.req, got)
		}
		if slices.ContainsFunc(c.Clusters, func(c Cluster) bool { return c.Top != nil && c.Size != 3 }) {
			t.Errorf("%+v does not count whole families", test.req)
		}
	}
}

func TestAConstellationFoldsNoWorkUnderWayToDrawWhatIsOnlyReady(t *testing.T) {
	f, ctx := newLoopFixture(t), t.Context()
	made, err := f.CreateTranche(ctx, plannedFamilies(9, 12))
	f.must(err)
	for _, c := range made.Cards {
		if strings.HasSuffix(c.Key, "c0") {
			_, err := f.SetStatus(ctx, StatusRequest{Target: Target{Card: c.ID}, Status: cards.InProgress})
			f.must(err)
		}
	}
	for limit, want := range map[int]string{0: "9 of 54", 18: "9 of 18"} {
		c, err := f.Constellation(ctx, ConstellationRequest{Limit: limit})
		f.must(err)
		var begun, drawn int
		for _, cluster := range c.Clusters {
			for _, card := range cluster.Cards {
				if drawn++; card.Status == cards.InProgress {
					begun++
				}
			}
		}
		if got := fmt.Sprint(begun, " of ", drawn); got != want {
			t.Errorf("with the limit %d, %s cards are in progress, want %s", limit, got, want)
		}
	}
}

func BenchmarkConstellationOf10000Cards(b *testing.B) {
	a, ctx := &App{Root: b.TempDir(), Dir: b.TempDir(), Caller: Caller{Env: "owner"}, Now: time.Now}, b.Context()
	_, err := gitcmd.Checkout(a.Dir).Run(ctx, "init", "--quiet")
	if err == nil {
		_, err = a.Init(ctx, InitRequest{})
	}
	if err == nil {
		_, err = a.CreateTranche(ctx, plannedFamilies(500, 19))
	}
	for err == nil && b.Loop() {
		_, err = a.Constellation(ctx, ConstellationRequest{})
	}
	if err != nil {
		b.Fatal(err)
	}
}
