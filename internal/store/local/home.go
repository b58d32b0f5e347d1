package local

import "path/filepath"

// A Home is the folder of one project under the root.
type Home string

// Store is the bare repository: the only part that syncs.
func (h Home) Store() string { return filepath.Join(string(h), "store.git") }

// Cache holds what is disposable.
func (h Home) Cache(elem ...string) string {
	return filepath.Join(append([]string{string(h), "cache"}, elem...)...)
}

// Local holds the state of this machine.
func (h Home) Local(elem ...string) string {
	return filepath.Join(append([]string{string(h), "local"}, elem...)...)
}
