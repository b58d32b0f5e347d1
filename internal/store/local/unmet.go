package local

// Unmet holds the goals with which the stop gate has let an agent go.
func (h Home) Unmet() string { return h.state("unmet.json") }
