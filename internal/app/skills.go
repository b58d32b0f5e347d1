package app

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/checkout"
	"github.com/dipper/dipper/internal/disk"
	"github.com/dipper/dipper/internal/fault"
	"github.com/dipper/dipper/internal/input"
	"github.com/dipper/dipper/internal/local"
	"github.com/dipper/dipper/internal/memory/event"
	"github.com/dipper/dipper/internal/skillset"
	"github.com/dipper/dipper/internal/text"
)

// A Skill is one of the Agent Skills that Dipper carries.
type Skill struct {
	Name        string `json:"name"`
	Description string `json:"description"`
}

// A SkillList is a part of the list of skills.
type SkillList struct {
	Skills []Skill `json:"skills"`
	Paged
}

// ListSkills lists the skills.
func (a *App) ListSkills(_ context.Context, req Paging) (SkillList, error) {
	if err := input.Check(&req, true); err != nil {
		return SkillList{}, err
	}
	all := skillset.All()
	return SkillList{each(pageOf(all, req), func(s skillset.Skill) Skill { return Skill{string(s), s.Description()} }), req.of(len(all))}, nil
}

func findSkill(name string) (skillset.Skill, error) {
	s, ok := skillset.Find(name)
	if !ok {
		names := each(skillset.All(), func(s skillset.Skill) string { return string(s) })
		return "", fault.Usage("unknown-skill", "there is no skill %q; %s", text.Clip(name, 80), text.Suggest(string(s), names)).
			WithHint("list them with `dipper skills list`")
	}
	return s, nil
}

// A SkillFolder is a skill on the disk.
type SkillFolder struct {
	Name string `json:"name"`
	Path string `json:"path"`
}

func (a *App) skillsDir() string { return filepath.Join(a.Root, "skills") }

// skillsVersion names the content of skillsDir. It exists once SkillPath has been called.
func (a *App) skillsVersion() local.File[string] {
	return local.At[string](a.skillsDir(), "version.json")
}

// SkillPath returns the folder under the root that holds the named skill as
// this Dipper has it.
func (a *App) SkillPath(_ context.Context, name string) (SkillFolder, error) {
	s, err := findSkill(name)
	if err == nil {
		err = a.explain(a.mirrorSkills())
	}
	return SkillFolder{string(s), s.In(a.skillsDir())}, err
}

func (a *App) mirrorSkills() error {
	for _, s := range skillset.All() {
		if err := s.Mirror(a.skillsDir()); err != nil {
			return err
		}
	}
	if version := skillset.Version(); a.skillsVersion().Recall() != version {
		return a.skillsVersion().Jot(version)
	}
	return nil
}

// FollowUpgrade brings the skills under the root up to date, if there are any,
// so that links to them need no care. Where it cannot write, it leaves that to
// a later call, and doctor says so.
func (a *App) FollowUpgrade() {
	if version := a.skillsVersion().Recall(); version != "" && version != skillset.Version() {
		_ = a.mirrorSkills()
	}
}

// ExportSkillsRequest asks for copies of one skill, or of "all".
type ExportSkillsRequest struct {
	Name string `json:"name" need:""`
	To   string `json:"to" need:""`
}

// ExportedSkills are the folders that an export made.
type ExportedSkills struct {
	Skills []SkillFolder `json:"skills"`
}

// exports lists the folders that skills were exported to, for doctor to look at.
func (a *App) exports() local.File[[]string] { return local.At[[]string](a.agentsDir("exports.json")) }

// ExportSkills copies skills as regular files: all that were asked for, or none.
func (a *App) ExportSkills(ctx context.Context, req ExportSkillsRequest) (ExportedSkills, error) {
	if err := input.Check(&req, true); err != nil {
		return ExportedSkills{}, err
	}
	list := skillset.All()
	if !strings.EqualFold(req.Name, "all") {
		s, err := findSkill(req.Name)
		if err != nil {
			return ExportedSkills{}, err
		}
		list = []skillset.Skill{s}
	}
	dir := filepath.Clean(req.To)
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(a.Dir, dir)
	}
	if err := a.mayExport(ctx, list, dir); err != nil {
		return ExportedSkills{}, err
	}
	if err := skillset.Copy(list, dir); err != nil {
		hint := "choose another folder"
		if disk.Refused(err) {
			hint = "choose a folder that you may write to, or run this outside the agent's sandbox"
		}
		return ExportedSkills{}, fault.Environment("export-failed", "nothing was copied: %w", err).WithHint("%s", hint)
	}
	// The copies are made. All that a failure here costs is doctor's eye on them.
	_ = a.exports().Update(ctx, func(dirs *[]string) error {
		*dirs = event.Distinct(append(*dirs, dir))
		return nil
	})
	return ExportedSkills{each(list, func(s skillset.Skill) SkillFolder { return SkillFolder{string(s), s.In(dir)} })}, nil
}

func (a *App) mayExport(ctx context.Context, list []skillset.Skill, dir string) error {
	if c, err := checkout.Find(ctx, a.Dir); err == nil {
		if rel, err := filepath.Rel(c.Top, resolved(dir)); err == nil && filepath.IsLocal(rel) {
			return fault.Usage("inside-checkout", "%s is inside the checkout, where Dipper leaves no files", dir).
				WithHint("export to a folder of your own, such as ~/.agents/skills or ~/.claude/skills")
		}
	}
	taken := slices.DeleteFunc(each(list, func(s skillset.Skill) string { return s.In(dir) }), func(path string) bool {
		_, err := os.Lstat(path)
		return err != nil
	})
	if len(taken) > 0 {
		return fault.Conflict("exists", "nothing was copied, because these exist:").Because(taken...).
			WithHint("remove them or move them away, then export again")
	}
	return nil
}
