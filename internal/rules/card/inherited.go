package card

// An Inherited is a constraint that a card has from an ancestor.
type Inherited struct {
	Text string `json:"text"`
	// From is the ancestor's id.
	From string `json:"from"`
}

// String returns the constraint with where it comes from.
func (i Inherited) String() string { return i.Text + " (from " + Callsign(i.From) + ")" }

// InheritedConstraints returns the constraints of ancestors that c does not state itself, each once.
func (c Card) InheritedConstraints(ancestors []Card) []Inherited {
	stated := map[string]bool{}
	for _, own := range c.Constraints.Values() {
		stated[own] = true
	}
	var inherited []Inherited
	for _, ancestor := range ancestors {
		for _, constraint := range ancestor.Constraints.Values() {
			if !stated[constraint] {
				inherited = append(inherited, Inherited{Text: constraint, From: ancestor.ID})
			}
			stated[constraint] = true
		}
	}
	return inherited
}
