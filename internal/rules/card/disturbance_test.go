package card

import "testing"

func TestWhichChangesSpoilARun(t *testing.T) {
	first := Watch{Paths: []string{"src"}, IsCheck: true}
	second := Watch{Paths: []string{"src"}, IsCheck: true, Suspects: []string{"src/cover.out"}}
	pathless := Watch{IsCheck: true}
	for name, c := range map[string]struct {
		watch  Watch
		change FileChange
		want   Effect
	}{
		"the card's code is edited":         {first, FileChange{Path: "src/a.go", Tracked: true}, Spoils},
		"other code is edited":              {first, FileChange{Path: "lib/a.go", Tracked: true}, Meanwhile},
		"a file appears in the paths":       {first, FileChange{Path: "src/b.sh", Added: true}, Suspect},
		"an untracked file there is edited": {first, FileChange{Path: "src/b.sh"}, Suspect},
		"a file appears elsewhere":          {first, FileChange{Path: "b.sh", Added: true, LikeSource: true}, Output},
		"an output comes back":              {first, FileChange{Path: "src/cover.out", Added: true, KnownOutput: true}, Output},
		"an output is tracked since":        {first, FileChange{Path: "src/cover.out", Tracked: true, KnownOutput: true}, Spoils},
		"a suspect is written again":        {second, FileChange{Path: "src/cover.out"}, Output},
		"each run has a file of its own":    {second, FileChange{Path: "src/run-2.log", Added: true}, Output},
		"source is edited in a second run":  {second, FileChange{Path: "src/b.sh"}, Suspect},
		"a mere command makes a file":       {Watch{Paths: first.Paths}, FileChange{Path: "src/gen.go", Added: true}, Output},
		"no paths, and any code is edited":  {pathless, FileChange{Path: "README", Tracked: true}, Spoils},
		"no paths, and source appears":      {pathless, FileChange{Path: "b.go", Added: true, LikeSource: true}, Suspect},
		"no paths, and a report appears":    {pathless, FileChange{Path: "cover.out", Added: true}, Output},
	} {
		if got := c.watch.EffectOf(c.change); got != c.want {
			t.Errorf("%s: effect %d, want %d", name, got, c.want)
		}
	}
}
