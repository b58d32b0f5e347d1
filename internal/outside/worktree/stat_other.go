//go:build !unix

package worktree

import "os"

const openSafely = 0

// lstat gives no time of change on this system, so no hash is ever cached.
func lstat(name string) (stat, error) {
	info, err := os.Lstat(name)
	if err != nil {
		return stat{}, err
	}
	return stat{size: info.Size(), modified: info.ModTime().UnixNano(), mode: info.Mode()}, nil
}
