// Package digest names content by its BLAKE3 hash.
package digest

import (
	"encoding/hex"
	"encoding/json"

	"github.com/zeebo/blake3"
)

// Of returns 16 hex digits that depend on the JSON form of v alone. It panics
// if v has none, which is a mistake in the caller's types.
func Of[T any](v T) string {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	sum := blake3.Sum256(data)
	return hex.EncodeToString(sum[:8])
}
