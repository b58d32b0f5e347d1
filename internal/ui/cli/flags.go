package cli

import (
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/dipper/dipper/cards"
	"github.com/dipper/dipper/memory"
)

// A setter is a flag that hands its value to a function.
type setter func(string) error

func (s setter) Set(value string) error { return s(value) }
func (setter) String() string           { return "" }
func (setter) Type() string             { return "TEXT" }

// text adds a flag that takes one value.
func (c *command) text(field *string, name, usage string) {
	c.flag(name, usage, func(s string) error {
		*field = s
		return nil
	})
}

// optional adds a flag whose empty value differs from its absence.
func (c *command) optional(field **string, name, usage string) {
	c.flag(name, usage, func(s string) error {
		*field = &s
		return nil
	})
}

// list adds a flag that may be given many times. Commas are part of a value.
func (c *command) list(field *[]string, name, usage string) {
	c.repeatable(name, usage+" (repeatable)", func(s string) error {
		*field = append(*field, s)
		return nil
	})
}

// number adds a flag whose zero differs from its absence.
func (c *command) number(field **int, name, usage string) {
	c.flag(name, usage, func(s string) error {
		n, err := strconv.Atoi(s)
		*field = &n
		if err != nil {
			return errNoNumber
		}
		return nil
	})
}

// timeout adds --timeout. A bare number is seconds.
func (c *command) timeout(field *time.Duration, usage string) {
	c.flag("timeout", usage, func(s string) (err error) {
		if _, notNumber := strconv.ParseFloat(s, 64); notNumber == nil {
			s += "s"
		}
		*field, err = time.ParseDuration(s)
		if err != nil || *field <= 0 {
			return errors.New("it is no duration above zero, such as 90s or 5m")
		}
		return nil
	})
}

var (
	errTwice    = errors.New("takes one value, and was given two")
	errNoNumber = errors.New("it is no whole number")
)

// flag adds a flag that takes one value. Were the last of two to win, the text
// of the first would be lost without a word.
func (c *command) flag(name, usage string, set setter) {
	var given *string
	c.repeatable(name, usage, func(s string) error {
		if given != nil && *given != s {
			return errTwice
		}
		given = &s
		return set(s)
	})
}

// repeatable adds a flag. If its usage calls the value `CARD`, it completes to card names.
func (c *command) repeatable(name, usage string, set setter) {
	c.Flags().Var(set, name, usage)
	if strings.Contains(usage, "`CARD`") {
		_ = c.RegisterFlagCompletionFunc(name, c.env.completeCard) // The flag exists.
	}
}

// A choice is a string type with a fixed set of values.
type choice interface {
	~string
	Choices() []string
}

// choose adds a flag that takes one of a type's values. The application checks
// it, and corrects its spelling.
func choose[T choice](c *command, field *T, name, usage string) {
	choices := (*field).Choices()
	c.flag(name, usage+": "+strings.Join(choices, ", "), func(s string) error {
		*field = T(s)
		return nil
	})
	_ = c.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
}

// paging adds the flags of a list.
func (c *command) paging(p *memory.Paging) *command {
	c.number(&p.Limit, "limit", "list at most `N`, or all for 0")
	c.Flags().IntVar(&p.Offset, "offset", 0, "skip the first `N`")
	return c
}

// target takes the card to change from the first argument, and adds --expect.
func (c *command) target(t *cards.Target) *command {
	c.text(&t.ExpectedRevision, "expect", "refuse unless the card is at this `REVISION`")
	return c.args(&t.Card)
}

// needs refuses to run without some flags, before any other step.
func (c *command) needs(flags ...string) *command {
	c.steps = append([]func([]string) error{func([]string) error {
		for _, name := range flags {
			if !c.Flags().Changed(name) {
				return c.misuse("--%s is missing", name)
			}
		}
		return nil
	}}, c.steps...)
	return c
}

// query joins all the arguments.
func (c *command) query(field *string) *command {
	return c.then(func(args []string) error {
		*field = strings.Join(args, " ")
		return nil
	})
}
