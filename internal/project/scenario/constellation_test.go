package scenario

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/internal/base/gitcmd"
	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/rules/card"
	"github.com/dipper/dipper/internal/ui/views"
	"github.com/dipper/dipper/memory"
)

// plannedFamilies returns a tranche of n families, in each of which the children form a chain.
func plannedFamilies(n, children int) cards.TrancheRequest {
	req := cards.TrancheRequest{Title: "Families"}
	for f := range n {
		top := fmt.Sprint("f", f)
		req.Nodes = append(req.Nodes, cards.Node{Key: top, Patch: card.Patch{Title: &top}})
		for c := range children {
			key := fmt.Sprint(top, "c", c)
			child := cards.Node{Key: key, Patch: card.Patch{Title: &key, Parent: &top}}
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
	made, err := cards.CreateTranche(ctx, f.Memory, plannedFamilies(8, 2))
	f.must(err)
	id := map[string]string{}
	for _, c := range made.Cards {
		id[c.Key] = c.ID
	}
	move := func(key string, status card.Status) {
		_, err := cards.SetStatus(ctx, f.Memory, cards.StatusRequest{Target: cards.Target{Card: id[key]}, Status: status, Reason: "so"})
		f.must(err)
	}
	move("f0c0", card.Done)
	move("f0c1", card.Done)
	move("f0", card.Done)
	move("f7c0", card.InProgress)
	f.create(card.Patch{Title: new("loose"), DependsOn: &[]string{id["f3c1"]}})

	for _, test := range []struct {
		req  views.ConstellationRequest
		want string
		next int
	}{
		{views.ConstellationRequest{}, "[[f7c0 f7 f7c1] [f1c0 f1 f1c1] [f2c0 f2 f2c1] [f3c0 f3 f3c1] [f4c0 f4 f4c1] [f5c0 f5 f5c1] [f6c0 f6 f6c1] [loose] []]", 0},
		{views.ConstellationRequest{Limit: 12}, "[[f7c0 f7] [f1c0 f1] [f2c0 f2] [f3c0 f3] [f4c0 f4] [f5c0] [f6c0] [] []]", 24},
		{views.ConstellationRequest{Limit: 1}, "[[f7c0] []]", 2},
		{views.ConstellationRequest{Family: id["f3c1"]}, "[[f3c1 f3c0 f3] [loose]]", 0},
		{views.ConstellationRequest{Family: id["f0"]}, "[[f0 f0c0 f0c1]]", 0},
		{views.ConstellationRequest{Stage: "in-progress"}, "[[f7c0]]", 0},
		{views.ConstellationRequest{Loose: true}, "[[loose]]", 0},
		{views.ConstellationRequest{Tranche: "Families", Loose: true}, "[]", 0},
	} {
		c, err := views.ReadConstellation(ctx, f.Memory, test.req)
		f.must(err)
		got := fmt.Sprint(lists.Map(c.Clusters, func(c views.Cluster) []string {
			return lists.Map(c.Cards, func(card views.LinkedCard) string { return card.Title })
		}))
		if got != test.want || c.NextLimit != test.next {
			t.Errorf("%+v draws %s and offers %d, want %s and %d", test.req, got, c.NextLimit, test.want, test.next)
		}
		if got := fmt.Sprint(c.Stages); got != "map[done:3 in-progress:1 planned:15 ready:6]" {
			t.Errorf("%+v counts %s", test.req, got)
		}
		if slices.ContainsFunc(c.Clusters, func(c views.Cluster) bool { return c.Top != nil && c.Size != 3 }) {
			t.Errorf("%+v does not count whole families", test.req)
		}
	}
}

func TestAConstellationFoldsNoWorkUnderWayToDrawWhatIsOnlyReady(t *testing.T) {
	f, ctx := newLoopFixture(t), t.Context()
	made, err := cards.CreateTranche(ctx, f.Memory, plannedFamilies(9, 12))
	f.must(err)
	for _, c := range made.Cards {
		if strings.HasSuffix(c.Key, "c0") {
			_, err := cards.SetStatus(ctx, f.Memory, cards.StatusRequest{Target: cards.Target{Card: c.ID}, Status: card.InProgress})
			f.must(err)
		}
	}
	for limit, want := range map[int]string{0: "9 of 54", 18: "9 of 18"} {
		c, err := views.ReadConstellation(ctx, f.Memory, views.ConstellationRequest{Limit: limit})
		f.must(err)
		var begun, drawn int
		for _, cluster := range c.Clusters {
			for _, found := range cluster.Cards {
				drawn++
				if found.Status == card.InProgress {
					begun++
				}
			}
		}
		if got := fmt.Sprint(begun, " of ", drawn); got != want {
			t.Errorf("with the limit %d, %s cards are in progress, want %s", limit, got, want)
		}
	}
}

func TestACrowdedConstellationDrawsReadyAndUrgentWorkAndNothingDone(t *testing.T) {
	f, ctx := newLoopFixture(t), t.Context()
	var export strings.Builder
	issue := func(id, status string, priority int, dependencies string) {
		fmt.Fprintf(&export, `{"id":%q,"title":%[1]q,"status":%q,"priority":%d,"dependencies":[%s]}`+"\n", id, status, priority, dependencies)
	}
	for i := range 60 {
		issue(fmt.Sprint("done-", i), "closed", 0, "")
		issue(fmt.Sprint("begun-", i), "in_progress", 2, "")
		issue(fmt.Sprint("aside-", i), "blocked", 2, "")
	}
	for i := range 12 {
		issue(fmt.Sprint("ready-", i), "open", 2, "")
	}
	issue("urgent-0", "open", 0, `{"issue_id":"urgent-0","depends_on_id":"ready-0","type":"blocks"}`)
	path := filepath.Join(t.TempDir(), "issues.jsonl")
	f.must(os.WriteFile(path, []byte(export.String()), 0o600))
	_, err := memory.Import(ctx, f.Memory, memory.ImportRequest{Path: path})
	f.must(err)

	for limit, want := range map[int]string{0: "map[begun:41 ready:12 urgent:1]", 150: "map[aside:60 begun:60 ready:12 urgent:1]"} {
		c, err := views.ReadConstellation(ctx, f.Memory, views.ConstellationRequest{Limit: limit})
		f.must(err)
		drawn := map[string]int{}
		for _, found := range c.Clusters[0].Cards {
			sort, _, _ := strings.Cut(found.Title, "-")
			drawn[sort]++
		}
		if got := fmt.Sprint(drawn); got != want || c.Total != 193 || c.Drawn != len(c.Clusters[0].Cards) {
			t.Errorf("with the limit %d it draws %s, which it calls %d of %d; want %s", limit, got, c.Drawn, c.Total, want)
		}
	}
}

func BenchmarkConstellationOf10000Cards(b *testing.B) {
	m := &memory.Memory{Root: b.TempDir(), Dir: b.TempDir(), Caller: memory.Caller{Env: "owner"}, Now: time.Now}
	ctx := b.Context()
	_, err := gitcmd.Checkout(m.Dir).Run(ctx, "init", "--quiet")
	if err == nil {
		_, err = memory.Init(ctx, m, memory.InitRequest{})
	}
	if err == nil {
		_, err = cards.CreateTranche(ctx, m, plannedFamilies(500, 19))
	}
	for err == nil && b.Loop() {
		_, err = views.ReadConstellation(ctx, m, views.ConstellationRequest{})
	}
	if err != nil {
		b.Fatal(err)
	}
}
