package skills

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

func TestSkillsMeetTheSpecification(t *testing.T) {
	folders, err := fs.ReadDir(FS(), ".")
	if err != nil || len(folders) != 10 {
		t.Fatalf("%d skills (%v)", len(folders), err)
	}
	described := 0
	for _, folder := range folders {
		name := folder.Name()
		source, err := fs.ReadFile(FS(), path.Join(name, "SKILL.md"))
		parts := strings.SplitN(string(source), "---\n", 3)
		if err != nil || len(parts) != 3 || parts[0] != "" {
			t.Fatalf("%s has no front matter (%v)", name, err)
		}
		var front struct{ Name, Description string }
		decoder := yaml.NewDecoder(strings.NewReader(parts[1]))
		decoder.KnownFields(true)
		if err := decoder.Decode(&front); err != nil {
			t.Errorf("%s: %v", name, err)
		}
		if front.Name != name || len(name) > 64 || !regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)*$`).MatchString(name) {
			t.Errorf("%s is named %q", name, front.Name)
		}
		// `dipper skills list` reads the description as one plain line.
		if len(front.Description) > 1024 || !strings.Contains(parts[1], "\ndescription: "+front.Description+"\n") {
			t.Errorf("%s is described as %q", name, front.Description)
		}
		described += len(front.Description)

		var linked []string
		for _, link := range regexp.MustCompile(`\]\(([^)]+)\)`).FindAllStringSubmatch(parts[2], -1) {
			linked = append(linked, path.Join(name, link[1]))
		}
		if references, _ := fs.Glob(FS(), name+"/references/*"); !slices.Equal(slices.Sorted(slices.Values(linked)), references) {
			t.Errorf("%s links to %q and has %q", name, linked, references)
		}
	}
	if described >= 3000 {
		t.Errorf("the descriptions, which every conversation pays for, have %d bytes", described)
	}
}
