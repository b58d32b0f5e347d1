package remote

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/google/uuid"
)

// labelPrefix names the tags that let a machine choose among a remote's
// projects without fetching them. Each is an empty commit whose message is a Project.
const labelPrefix = "refs/tags/dipper-label/"

// A Project is a project as a remote lists it.
type Project struct {
	ID string `json:"projectId"`
	// Name and RootCommits are empty if the remote has no label for it.
	Name        string   `json:"name"`
	RootCommits []string `json:"rootCommits,omitempty"`
}

// label stores p's label, which is the same on every machine, and returns how to push it.
func (c *conn) label(ctx context.Context, p Project) (string, error) {
	message, err := json.Marshal(p)
	if err != nil {
		return "", fmt.Errorf("encode the project's label: %w", err)
	}
	empty, err := c.git.Feed(ctx, strings.NewReader(""), "hash-object", "-w", "-t", "tree", "--stdin")
	if err != nil {
		return "", err
	}
	const who = "Dipper <dipper@localhost> 1 +0000"
	commit := fmt.Sprintf("tree %sauthor %s\ncommitter %s\n\n%s\n", empty, who, who, message)
	id, err := c.git.Feed(ctx, strings.NewReader(commit), "hash-object", "-w", "-t", "commit", "--stdin")
	return strings.TrimSpace(string(id)) + ":" + labelPrefix + p.ID, err
}

// branches returns the id of each project on the remote.
func (c *conn) branches(ctx context.Context) ([]string, error) {
	out, err := c.transfer(ctx, []string{"ls-remote", "--heads"}, branchPrefix+"*")
	var ids []string
	for line := range strings.Lines(out) {
		_, id, _ := strings.Cut(strings.TrimSpace(line), "\t"+branchPrefix)
		// An id comes to name a folder, so it must be an id and nothing else.
		if parsed, err := uuid.Parse(id); err == nil && parsed.String() == id {
			ids = append(ids, id)
		}
	}
	return ids, c.explain(err)
}

// Projects lists the projects on r, by name.
func (r Remote) Projects(ctx context.Context) ([]Project, error) {
	c, done, err := r.dialScratch()
	if err != nil {
		return nil, err
	}
	defer done()
	ids, err := c.branches(ctx)
	if err != nil || len(ids) == 0 {
		return nil, err
	}
	if err := c.fetch(ctx, labelPrefix+"*:"+labelPrefix+"*"); err != nil {
		return nil, c.explain(err)
	}
	labels, err := c.git.Line(ctx, "for-each-ref", "--format=%(refname:lstrip=3) %(subject)", labelPrefix)
	if err != nil {
		return nil, err
	}
	projects := make([]Project, len(ids))
	for line := range strings.Lines(labels) {
		id, label, _ := strings.Cut(line, " ")
		if i := slices.Index(ids, id); i >= 0 {
			_ = json.Unmarshal([]byte(label), &projects[i]) // A damaged label is none.
		}
	}
	for i, id := range ids {
		projects[i].ID = id
	}
	slices.SortFunc(projects, func(a, b Project) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.ID, b.ID)) })
	return projects, nil
}
