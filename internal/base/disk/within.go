package disk

import "path/filepath"

// Within reports whether path is folder, or lies below it. It looks at the names alone.
func Within(folder, path string) bool {
	rel, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(rel)
}
