package skills

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/disk"
	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/base/input"
	"github.com/dipper/dipper/internal/base/lists"
	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/outside/checkout"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/rules/event"
	"github.com/dipper/dipper/internal/store/local"
	"github.com/dipper/dipper/memory"
)

// A Skill is one of the Agent Skills that Dipper carries.
type Skill struct {
	Name        string `json:"name"`
	Description string `json:"description"`
}

// A SkillList is a part of the list of skills.
type SkillList struct {
	Skills []Skill `json:"skills"`
	memory.Paged
}

// List lists the skills.
func List(_ context.Context, _ *memory.Memory, req memory.Paging) (SkillList, error) {
	if err := input.Check(&req, true); err != nil {
		return SkillList{}, err
	}
	all := allBundled()
	page := lists.Map(project.Cut(all, req), func(s bundled) Skill { return Skill{Name: string(s), Description: s.Description()} })
	return SkillList{Skills: page, Paged: project.PagedAt(req, len(all))}, nil
}

func findSkill(name string) (bundled, error) {
	s, ok := findBundled(name)
	if !ok {
		names := lists.Map(allBundled(), func(s bundled) string { return string(s) })
		return "", fault.Usage(fault.CodeUnknownSkill, "there is no skill %q; %s", text.Clip(name, 80), text.Suggest(string(s), names)).
			WithHint("list them with `dipper skills list`")
	}
	return s, nil
}

// A SkillFolder is a skill on the disk.
type SkillFolder struct {
	Name string `json:"name"`
	Path string `json:"path"`
}

func skillsDir(m *memory.Memory) string { return local.Root(m.Root).Skills() }

// skillsVersion names the content of skillsDir. It exists once SkillPath has been called.
func skillsVersion(m *memory.Memory) local.File[string] {
	return local.At[string](skillsDir(m), "version.json")
}

// Path returns the folder under the root that holds the named skill as
// this Dipper has it.
func Path(_ context.Context, m *memory.Memory, name string) (SkillFolder, error) {
	s, err := findSkill(name)
	if err == nil {
		err = project.Explain(m, mirrorSkills(m))
	}
	return SkillFolder{Name: string(s), Path: s.In(skillsDir(m))}, err
}

func mirrorSkills(m *memory.Memory) error {
	for _, s := range allBundled() {
		if err := s.Mirror(skillsDir(m)); err != nil {
			return err
		}
	}
	if version := bundleVersion(); skillsVersion(m).Recall() != version {
		return skillsVersion(m).Jot(version)
	}
	return nil
}

// FollowUpgrade brings the skills under the root up to date, if there are any,
// so that links to them need no care. Where it cannot write, it leaves that to
// a later call, and doctor says so.
func FollowUpgrade(m *memory.Memory) {
	if version := skillsVersion(m).Recall(); version != "" && version != bundleVersion() {
		_ = mirrorSkills(m)
	}
}

// ExportRequest asks for copies of one skill, or of "all".
type ExportRequest struct {
	Name string `json:"name" need:""`
	To   string `json:"to" need:""`
}

// Exported are the folders that an export made.
type Exported struct {
	Skills []SkillFolder `json:"skills"`
}

// exportsFile lists the folders that skills were exported to, for doctor to look at.
func exportsFile(m *memory.Memory) local.File[[]string] {
	return local.At[[]string](local.Root(m.Root).SkillExports())
}

// Export copies skills as regular files: all that were asked for, or none.
func Export(ctx context.Context, m *memory.Memory, req ExportRequest) (Exported, error) {
	if err := input.Check(&req, true); err != nil {
		return Exported{}, err
	}
	list := allBundled()
	if !strings.EqualFold(req.Name, "all") {
		s, err := findSkill(req.Name)
		if err != nil {
			return Exported{}, err
		}
		list = []bundled{s}
	}
	dir := filepath.Clean(req.To)
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(project.TypedIn(m), dir)
	}
	if err := mayExport(ctx, m, list, dir); err != nil {
		return Exported{}, err
	}
	if err := copyBundled(list, dir); err != nil {
		hint := "choose another folder"
		if disk.Refused(err) {
			hint = "choose a folder that you may write to, or run this outside the agent's sandbox"
		}
		return Exported{}, fault.Environment(fault.CodeExportFailed, "nothing was copied: %w", err).WithHint("%s", hint)
	}
	// The copies are made. All that a failure here costs is doctor's eye on them.
	_ = exportsFile(m).Update(ctx, func(dirs *[]string) error {
		*dirs = event.Distinct(append(*dirs, dir))
		return nil
	})
	return Exported{lists.Map(list, func(s bundled) SkillFolder { return SkillFolder{Name: string(s), Path: s.In(dir)} })}, nil
}

func mayExport(ctx context.Context, m *memory.Memory, list []bundled, dir string) error {
	if c, err := checkout.Find(ctx, m.Dir); err == nil {
		if rel, err := filepath.Rel(c.Top, disk.Resolved(dir)); err == nil && filepath.IsLocal(rel) {
			return fault.Usage(fault.CodeInsideCheckout, "%s is inside the checkout, where Dipper leaves no files", dir).
				WithHint("export to a folder of your own, such as ~/.agents/skills or ~/.claude/skills")
		}
	}
	taken := slices.DeleteFunc(lists.Map(list, func(s bundled) string { return s.In(dir) }), func(path string) bool {
		_, err := os.Lstat(path)
		return err != nil
	})
	if len(taken) > 0 {
		return fault.Conflict(fault.CodeExists, "nothing was copied, because these exist:").Because(taken...).
			WithHint("remove them or move them away, then export again")
	}
	return nil
}
