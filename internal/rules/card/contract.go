package card

import "github.com/dipper/dipper/internal/base/digest"

// contractInput is what a contract is the digest of: the part of the content
// that "done" is judged against. docs/format.md fixes its keys and their order.
//
// It must never change. Events store contracts, and every version compares them
// with the one it computes, so a new key would show finished cards as drifted.
type contractInput struct {
	Title       string                  `json:"title"`
	Purpose     string                  `json:"purpose,omitempty"`
	Constraints []string                `json:"constraints,omitempty"`
	Acceptance  []string                `json:"acceptance,omitempty"`
	Parent      string                  `json:"parent,omitempty"`
	DependsOn   []string                `json:"dependsOn,omitempty"`
	Paths       []string                `json:"paths,omitempty"`
	Checks      []string                `json:"checks,omitempty"`
	Integration string                  `json:"integration,omitempty"`
	Priority    int                     `json:"priority"` // Always 0.
	Sources     []string                `json:"sources,omitempty"`
	SourceRoles map[string]contractRole `json:"sourceRoles,omitempty"`
}

type contractRole struct {
	Role Role   `json:"role,omitempty"`
	Why  string `json:"why,omitempty"`
}

// contract names all of the content but how the card is filed and scheduled.
func (c Content) contract() string {
	roles := make(map[string]contractRole, len(c.SourceRoles))
	for name, r := range c.SourceRoles {
		roles[name] = contractRole(r) // A new field of SourceRole stops this compiling, and must not join the digest.
	}
	return digest.Of(contractInput{
		Title: c.Title, Purpose: c.Purpose, Constraints: c.Constraints, Acceptance: c.Acceptance,
		Parent: c.Parent, DependsOn: c.DependsOn, Paths: c.Paths, Checks: c.Checks,
		Integration: c.Integration, Sources: c.Sources, SourceRoles: roles,
	})
}
