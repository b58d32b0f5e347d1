package tui

import (
	"cmp"
	"context"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/ui/tui/paint"
	"github.com/dipper/dipper/memory"
)

// chooseProject offers every project on this machine, each with what waits in it.
func (m *model) chooseProject() {
	await(m, bind(m, memory.ListProjects, memory.Paging{Limit: new(0)}), func(list memory.ProjectList) {
		var options []option
		for _, p := range list.Projects {
			options = append(options, option{
				label:  paint.Plain.Text(cmp.Or(p.Name, "Unnamed")) + paint.Muted.Textf(" %.8s", p.ProjectID),
				aside:  projectState(p),
				chosen: p.ProjectID == m.switchedTo || m.switchedTo == "" && p.Linked,
				pick:   func() { m.switchTo(p.ProjectID) },
			})
		}
		m.open(newMenu("Project", options))
	})
}

func projectState(p memory.Project) paint.Line {
	if p.Activity == nil {
		return paint.Red.Text("cannot be read")
	}
	var waiting, underWay paint.Line
	if p.Waiting > 0 {
		waiting = paint.Yellow.Textf("%s in the inbox", formatCount(p.Waiting))
	}
	if p.UnderWayTotal > 0 {
		underWay = paint.Muted.Textf("%s under way", formatCount(p.UnderWayTotal))
	}
	return cmp.Or(paint.Between(dot(), waiting, underWay), paint.Muted.Text(text.Count(p.Cards, "card")))
}

// switchTo replaces the model with a new one for another project. Nothing that was
// read or marked in this one carries over, and reads still under way are dropped.
func (m *model) switchTo(id string) {
	if m.writing > 0 {
		m.fail(fault.Conflict(fault.CodeRefused, "a write to this project is under way").WithHint("switch once it has ended"))
		return
	}
	await(m, func(ctx context.Context) (*memory.Memory, error) { return memory.InProject(ctx, m.start, id) }, func(there *memory.Memory) {
		next := newModel(m.ctx, there, m.Options)
		next.terminal = m.terminal
		next.start = m.start
		next.switchedTo = id
		next.show(m.tab)
		m.next = next
	})
}

// commandFor returns a suggested command as it must be typed where the workspace was started.
func (m *model) commandFor(hint string) string {
	return project.Named{ProjectID: m.switchedTo}.FromAnywhere(hint)
}
