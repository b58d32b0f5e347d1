package cli

import "testing"

func TestEveryCommandIsListedUnderItsOwnName(t *testing.T) {
	for _, g := range groups() {
		for _, listed := range g.commands {
			if built := listed.build(newEnv()).Name(); built != listed.name {
				t.Errorf("%q builds the command %q", listed.name, built)
			}
		}
	}
}

func BenchmarkBuildingTheCommands(b *testing.B) {
	for name, called := range map[string]string{"all": "", "hook": "hook", "card": "card"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				newRoot(newEnv(), called)
			}
		})
	}
}
