package event

// ProjectKind is the kind of the one subject that stands for the project itself.
const ProjectKind = "project"

// ProjectCreated is the first event of every project.
type ProjectCreated struct {
	Name string `json:"name"`
	// RootCommits are the first commits of the code's repository, if known.
	RootCommits []string `json:"rootCommits,omitempty"`
}

// EventType implements Payload.
func (ProjectCreated) EventType() string { return "project-created" }

// A Project is what the events say of the project itself.
type Project struct {
	ID          string   `json:"id"`
	Name        string   `json:"name"`
	RootCommits []string `json:"rootCommits,omitempty"`
	Created     Stamp    `json:"created"`
}

// Apply folds e into p.
func (p *Project) Apply(e Event, _ Saw) error {
	if e.Type != (ProjectCreated{}).EventType() {
		return Unknown(e)
	}
	return With(e, func(c ProjectCreated) {
		*p = Project{e.Subject.ID(), c.Name, c.RootCommits, e.Stamp()}
	})
}

// DescribeProject says in a line what an event of the project did.
func DescribeProject(e Event) string {
	return Say(e, func(c ProjectCreated) string { return c.Name })
}
