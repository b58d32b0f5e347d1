package disk

import "golang.org/x/sys/unix"

// Birth returns when a file was made, in nanoseconds, or 0 if that is not known.
// It tells a moved file from a new one that was given a deleted one's inode.
func Birth(path string) int64 {
	var st unix.Statx_t
	if unix.Statx(unix.AT_FDCWD, path, 0, unix.STATX_BTIME, &st) != nil || st.Mask&unix.STATX_BTIME == 0 {
		return 0
	}
	return st.Btime.Sec*1e9 + int64(st.Btime.Nsec)
}
