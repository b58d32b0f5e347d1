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

// label stores p's label, and returns how to push it.
func (c *conn) label(ctx context.Context, p Project) (string, error) {
	content, err := json.Marshal(p)
	if err != nil {
		return "", fmt.Errorf("encode the project's label: %w", err)
	}
	id, err := c.emptyCommit(ctx, content)
	return id + ":" + labelPrefix + p.ID, err
}

// emptyCommit stores a commit that has content for its message and nothing
// else. Unless it is encrypted, it is the same on every machine.
func (c *conn) emptyCommit(ctx context.Context, content []byte) (string, error) {
	message, err := c.writeMessage(content)
	if err != nil {
		return "", err
	}
	empty, err := c.git.Feed(ctx, strings.NewReader(""), "hash-object", "-w", "-t", "tree", "--stdin")
	if err != nil {
		return "", err
	}
	const who = "Dipper <dipper@localhost> 1 +0000"
	commit := fmt.Sprintf("tree %sauthor %s\ncommitter %s\n\n%s\n", empty, who, who, message)
	id, err := c.git.Feed(ctx, strings.NewReader(commit), "hash-object", "-w", "-t", "commit", "--stdin")
	return strings.TrimSpace(string(id)), err
}

// A survey is what the names of a remote's refs tell.
type survey struct {
	// projects holds the id of each project.
	projects []string
	// sealed is true if the remote is marked as encrypted.
	sealed bool
}

func (c *conn) survey(ctx context.Context) (survey, error) {
	out, err := c.transfer(ctx, []string{"ls-remote", "--heads", "--tags"}, branchPrefix+"*", sealRef)
	var found survey
	for line := range strings.Lines(out) {
		_, ref, _ := strings.Cut(strings.TrimSpace(line), "\t")
		found.sealed = found.sealed || ref == sealRef
		// An id comes to name a folder, so it must be an id and nothing else.
		id := strings.TrimPrefix(ref, branchPrefix)
		if parsed, err := uuid.Parse(id); err == nil && parsed.String() == id {
			found.projects = append(found.projects, id)
		}
	}
	return found, c.explain(err)
}

// labels fetches the message of each label, by project.
func (c *conn) labels(ctx context.Context) (map[string]string, error) {
	if err := c.fetch(ctx, labelPrefix+"*:"+labelPrefix+"*"); err != nil {
		return nil, c.explain(err)
	}
	listing, err := c.git.Line(ctx, "for-each-ref", "--format=%(refname:lstrip=3) %(subject)", labelPrefix)
	labels := map[string]string{}
	for line := range strings.Lines(listing) {
		id, label, _ := strings.Cut(line, " ")
		labels[id] = label
	}
	return labels, err
}

// Projects lists the projects on r, by name.
func (r Remote) Projects(ctx context.Context) ([]Project, error) {
	c, done, err := r.dialScratch()
	if err != nil {
		return nil, err
	}
	defer done()
	found, err := c.survey(ctx)
	if err == nil {
		err = c.checkKey(ctx, found)
	}
	if err != nil || len(found.projects) == 0 {
		return nil, err
	}
	labels, err := c.labels(ctx)
	if err != nil {
		return nil, err
	}
	projects := make([]Project, len(found.projects))
	for i, id := range found.projects {
		if label, err := c.readMessage(labels[id]); err == nil {
			_ = json.Unmarshal(label, &projects[i]) // A damaged label is none.
		}
		projects[i].ID = id
	}
	slices.SortFunc(projects, func(a, b Project) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.ID, b.ID)) })
	return projects, nil
}
