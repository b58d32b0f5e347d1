package skills

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/dipper/dipper/internal/outside/harness"
)

// addedLinks are the links to Dipper's skills that set-up put in one folder.
type addedLinks struct {
	Folder string    `json:"folder"`
	Skills []bundled `json:"skills"`
	// Readers are the clients that were set up to read the folder.
	Readers []Harness `json:"readers"`
}

// linkSkills links each skill that a client's folder lacks to the copy under
// the root, which follows upgrades. Whatever has a skill's name already stays.
func (s *clientSetup) linkSkills(n Harness) {
	folder := s.Homes.SkillFolder(n)
	missing := slices.DeleteFunc(allBundled(), func(skill bundled) bool {
		_, err := os.Lstat(skill.In(folder))
		return !errors.Is(err, fs.ErrNotExist)
	})
	// Clients that share a folder all get their skills from the first one's links.
	shared := slices.ContainsFunc(s.changes, func(c Change) bool { return c.Path == folder && c.Changed })
	var err error
	if !s.DryRun {
		err = s.makeLinks(n, folder, missing)
	}
	s.report(n, harness.ForSkills, folder, len(missing) > 0 || shared, err)
}

func (s *clientSetup) makeLinks(n Harness, folder string, missing []bundled) error {
	if err := mirrorSkills(s.memory); err != nil {
		return err
	}
	i := slices.IndexFunc(s.Skills, func(added addedLinks) bool { return added.Folder == folder })
	if len(missing) == 0 && (i < 0 || slices.Contains(s.Skills[i].Readers, n)) {
		return nil
	}
	if i < 0 {
		i = len(s.Skills)
		s.Skills = append(s.Skills, addedLinks{Folder: folder})
	}
	added := &s.Skills[i]
	added.Skills = union(added.Skills, missing...)
	added.Readers = union(added.Readers, n)
	if err := s.prepare(folder); err != nil {
		return err
	}
	for _, skill := range missing {
		if err := os.Symlink(skill.In(skillsDir(s.memory)), skill.In(folder)); err != nil {
			return fmt.Errorf("%w; `dipper skills export all --to %s` makes copies instead", err, folder)
		}
	}
	return nil
}

func union[T ~string](list []T, more ...T) []T {
	all := slices.Concat(list, more)
	slices.Sort(all)
	return slices.Compact(all)
}

// unlinkSkills removes the links that only the clients being undone still read.
func (s *clientSetup) unlinkSkills() {
	undone := func(n Harness) bool { return slices.Contains(s.Harnesses, n) }
	var kept []addedLinks
	for _, added := range s.Skills {
		others := slices.DeleteFunc(slices.Clone(added.Readers), undone)
		var err error
		if len(others) == 0 && !s.DryRun {
			err = s.removeLinks(added)
		}
		for _, n := range added.Readers {
			if undone(n) {
				s.report(n, harness.ForSkills, added.Folder, len(others) == 0, err)
			}
		}
		if err == nil {
			added.Readers = others
		}
		if len(added.Readers) > 0 {
			kept = append(kept, added)
		}
	}
	s.Skills = kept
}

func (s *clientSetup) removeLinks(added addedLinks) error {
	var errs []error
	for _, skill := range added.Skills {
		// The user may have put something else in a link's place.
		if target, _ := os.Readlink(skill.In(added.Folder)); target == skill.In(skillsDir(s.memory)) {
			errs = append(errs, os.Remove(skill.In(added.Folder)))
		}
	}
	return errors.Join(errs...)
}
