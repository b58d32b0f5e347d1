// Package lists has the few helpers for lists that the standard library lacks.
package lists

// Map converts a list. The result is never nil, so that JSON shows [].
func Map[T, R any](list []T, convert func(T) R) []R {
	out := make([]R, len(list))
	for i, v := range list {
		out[i] = convert(v)
	}
	return out
}

// NonNil returns list, or an empty one in place of nil.
func NonNil[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
