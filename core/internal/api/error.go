package api

import (
	"errors"
	"fmt"
)

// Code tells kinds of failure apart for programs.
type Code string

// The codes of an Error.
const (
	// CodeUsage means that a parameter or an event is wrong in itself.
	CodeUsage Code = "usage"
	// CodeNoRepository means that the folder is in no git work tree.
	CodeNoRepository Code = "no-repository"
	// CodeNoGit means that git is not on PATH.
	CodeNoGit Code = "no-git"
	// CodeUnsupported means that the repository or the store has a format that this release cannot read.
	CodeUnsupported Code = "unsupported"
	// CodeNotFound means that the file, revision or tasklet does not exist.
	CodeNotFound Code = "not-found"
	// CodeFailed is any other failure.
	CodeFailed Code = "failed"
	// CodeInternal is a fault in Tracelet itself.
	CodeInternal Code = "internal"
)

// Error is how a method fails. Message is one sentence that names the cause.
type Error struct {
	Code    Code   `json:"code"`
	Message string `json:"message"`
}

func (e *Error) Error() string { return e.Message }

// Errorf makes an Error.
func Errorf(code Code, format string, args ...any) error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// HasCode reports whether err is, or wraps, an Error with a code.
func HasCode(err error, code Code) bool {
	known, ok := errors.AsType[*Error](err)
	return ok && known.Code == code
}
