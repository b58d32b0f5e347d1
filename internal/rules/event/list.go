package event

import (
	"cmp"
	"slices"
)

// A List is an ordered set that merges member by member. A removal takes away
// only the additions its writer had seen, so a concurrent addition stays.
type List []Member

// A Member is a value of a List, with the events that added it.
type Member struct {
	Value  string   `json:"value"`
	Events []string `json:"events"`
}

// A ListChange is an edit of a List.
type ListChange struct {
	Add    []string `json:"add,omitempty"`
	Remove []string `json:"remove,omitempty"`
	// Order puts the members it names first, in this order.
	Order []string `json:"order,omitempty"`
}

// Values returns the members in order. It is never nil.
func (l List) Values() []string {
	values := make([]string, len(l))
	for i, m := range l {
		values[i] = m.Value
	}
	return values
}

// Apply records that e made the change c, which may be nil.
func (l *List) Apply(e Event, saw Saw, c *ListChange) {
	if c == nil {
		return
	}
	at := positions(l.Values())
	for _, v := range c.Remove {
		if i, ok := at[v]; ok {
			(*l)[i].Events = slices.DeleteFunc((*l)[i].Events, saw)
		}
	}
	for _, v := range c.Add {
		i, ok := at[v]
		if !ok {
			i, at[v] = len(*l), len(*l)
			*l = append(*l, Member{Value: v})
		}
		(*l)[i].Events = append(slices.DeleteFunc((*l)[i].Events, saw), e.ID)
	}
	*l = slices.DeleteFunc(*l, func(m Member) bool { return len(m.Events) == 0 })

	if len(c.Order) > 0 {
		order := positions(c.Order)
		rank := func(m Member) int {
			if i, ok := order[m.Value]; ok {
				return i
			}
			return len(c.Order)
		}
		slices.SortStableFunc(*l, func(a, b Member) int { return cmp.Compare(rank(a), rank(b)) })
	}
}

// ChangeTo returns the least change that turns l into want, or nil if none is needed.
func (l List) ChangeTo(want []string) *ListChange {
	want = Distinct(want)
	have := l.Values()
	if slices.Equal(have, want) {
		return nil
	}
	c := &ListChange{Add: Without(want, have), Remove: Without(have, want)}
	if !slices.Equal(append(Without(have, c.Remove), c.Add...), want) {
		c.Order = want
	}
	return c
}

// Distinct returns values without repeats, each where it first stood.
func Distinct(values []string) []string {
	first := positions(values)
	var out []string
	for i, v := range values {
		if first[v] == i {
			out = append(out, v)
		}
	}
	return out
}

// Without returns those of values that are not in drop.
func Without(values, drop []string) []string {
	dropped := positions(drop)
	var out []string
	for _, v := range values {
		if _, ok := dropped[v]; !ok {
			out = append(out, v)
		}
	}
	return out
}

func positions(values []string) map[string]int {
	at := make(map[string]int, len(values))
	for i, v := range slices.Backward(values) {
		at[v] = i
	}
	return at
}
