// Package fault is the error that a user sees: a fact, a way out and an exit code.
package fault

import (
	"errors"
	"fmt"
	"strings"
)

// Exit codes shared by every command that has none of its own.
const (
	ExitNo          = 1 // a check failed, or "done" was refused
	ExitUsage       = 2 // bad usage or input, an unknown name
	ExitConflict    = 3 // somebody else got there first
	ExitEnvironment = 4 // the store, the remote or the machine failed
)

// Error is a failure that has been put into words for the user.
type Error struct {
	Code    Code     `json:"code"`
	Message string   `json:"message"`
	Hint    string   `json:"hint"`
	Reasons []string `json:"reasons,omitempty"`
	Exit    int      `json:"-"`
	cause   error
}

// No reports a request that was understood and refused.
func No(code Code, format string, args ...any) *Error { return build(ExitNo, code, format, args) }

// Usage reports bad usage or input.
func Usage(code Code, format string, args ...any) *Error { return build(ExitUsage, code, format, args) }

// Conflict reports that another writer, holder or link is in the way.
func Conflict(code Code, format string, args ...any) *Error {
	return build(ExitConflict, code, format, args)
}

// Environment reports a failure outside the request.
func Environment(code Code, format string, args ...any) *Error {
	return build(ExitEnvironment, code, format, args)
}

func build(exit int, code Code, format string, args []any) *Error {
	err := fmt.Errorf(format, args...)
	return &Error{Code: code, Message: err.Error(), Exit: exit, cause: err}
}

// Invalid reports every problem of one input. It returns nil if there are none.
func Invalid(problems []string, hint string) error {
	if len(problems) == 0 {
		return nil
	}
	e := Usage(CodeInvalidInput, "the input has %d problems", len(problems)).Because(problems...)
	if len(problems) == 1 {
		e = Usage(CodeInvalidInput, "%s", problems[0])
	}
	return e.WithHint("%s", hint)
}

// WithHint sets the way out.
func (e *Error) WithHint(format string, args ...any) *Error {
	e.Hint = fmt.Sprintf(format, args...)
	return e
}

// Because lists the reasons behind the message, and counts those past a screenful.
func (e *Error) Because(reasons ...string) *Error {
	const most = 50
	if len(reasons) > most {
		reasons = append(reasons[:most:most], fmt.Sprintf("and %d more", len(reasons)-most))
	}
	e.Reasons = reasons
	return e
}

// Error returns the message, with one reason a line below it.
func (e *Error) Error() string {
	return strings.Join(append([]string{e.Message}, e.Reasons...), "\n  - ")
}

func (e *Error) Unwrap() error { return e.cause }

// From returns the Error inside err. An error nobody has explained counts as a
// failure of the environment.
func From(err error) *Error {
	if e, ok := errors.AsType[*Error](err); ok {
		return e
	}
	return Environment(CodeFailed, "%w", err).WithHint("mend the cause above, then run the command again")
}

// Is reports whether err is an Error with the given code.
func Is(err error, code Code) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.Code == code
}
