package jury

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dipper/dipper/internal/base/text"
	"github.com/dipper/dipper/internal/rules/event"
)

// UndoOrders reads undo orders into one for each label. One without a label serves all that have none.
func UndoOrders(given []string, matters []Matter) (orders map[string][]string, problems []string) {
	stated := map[string][]string{}
	for _, order := range given {
		label, letters, labelled := strings.Cut(strings.ToUpper(order), "=")
		label = strings.TrimSpace(label)
		if !labelled {
			label, letters = "", label
		}
		picks := strings.Fields(strings.ReplaceAll(letters, ",", " "))
		if stated[label] != nil || len(picks) == 0 || len(event.Distinct(picks)) < len(picks) {
			problems = append(problems, fmt.Sprintf("undo order %q is empty, repeats a letter, or is the second for its decision", order))
		}
		stated[label] = picks
		for _, pick := range picks {
			if !slices.ContainsFunc(matters, func(m Matter) bool { return (label == "" || label == m.Label) && offers(m.Options, pick) }) {
				problems = append(problems, fmt.Sprintf("undo order %q: there is no option %s", order, text.Join(" in ", pick, label)))
			}
		}
	}
	orders = map[string][]string{}
	for _, m := range matters {
		for _, label := range []string{"", m.Label} {
			if order := stated[label]; order != nil {
				orders[m.Label] = order
			}
		}
	}
	return orders, problems
}

func offers(options []Option, letter string) bool {
	return slices.ContainsFunc(options, func(o Option) bool { return o.Letter == letter })
}

// easiest returns the one of tied that an undo order puts first. The order says
// nothing of an option that a juror proposed later, so such a tie stays open.
func easiest(order, tied []string, asked []Option) string {
	for _, pick := range tied {
		if !offers(asked, pick) {
			return ""
		}
	}
	for _, pick := range order {
		if slices.Contains(tied, pick) {
			return pick
		}
	}
	return ""
}
