//go:build !linux && !darwin

package proc

func lookUp(int) (process, Presence) { return process{}, Unseen }
