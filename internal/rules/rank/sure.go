package rank

const leastShare = 0.45

// Bar returns the least weight of terms that a text must have to be told unasked.
func (q Question) Bar() float64 { return leastShare * q.weight() }

// sure reports whether the words alone justify speaking unasked.
func (r reading) sure(q Question) bool {
	terms := termsIn(r.title, r.passage)
	var weight float64
	for _, term := range terms {
		weight += q.Weight(term)
	}
	return len(terms) >= 2 && weight >= q.Bar() && !q.Words.Vague()
}

// sureByFiles reports whether the files alone justify speaking unasked: the text
// names the file, or is a lesson of a card that was closely concerned with it.
func (c Candidate) sureByFiles() bool {
	for _, l := range c.Files {
		if l.Via == Named || c.Class == Lesson && l.closeness() >= folderCloseness {
			return true
		}
	}
	return false
}
