package gitstore

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"hash/adler32"
	"slices"
)

// smallObject is the size up to which an object is stored as it is, which is all
// of an ordinary write. Upkeep compresses it later.
//
// compress/zlib can store without compressing too, but sets up its tables for each
// object even then. That was measured at 1.2 to 1.9 ms of CPU time for `note add`.
const smallObject = 16 << 10

// deflate returns a zlib stream of parts.
func deflate(parts ...[]byte) []byte {
	data := slices.Concat(parts...)
	if len(data) <= smallObject {
		// The header, one final block that is not compressed, and the checksum.
		out := binary.LittleEndian.AppendUint16([]byte{0x78, 0x01, 0x01}, uint16(len(data)))
		out = append(binary.LittleEndian.AppendUint16(out, ^uint16(len(data))), data...)
		return binary.BigEndian.AppendUint32(out, adler32.Checksum(data))
	}
	out := bytes.NewBuffer(make([]byte, 0, len(data)/3))
	z, _ := zlib.NewWriterLevel(out, zlib.BestSpeed) // The level is valid.
	_, _ = z.Write(data)                             // A buffer takes everything.
	_ = z.Close()
	return out.Bytes()
}
