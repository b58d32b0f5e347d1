package memory

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"hash/adler32"
	"slices"
)

// smallObject is the size up to which an object is stored as it is. That is all
// of an ordinary write, which then never sets up a compressor's megabyte of
// tables. Upkeep compresses it later.
const smallObject = 16 << 10

// A deflater writes zlib streams, reusing one compressor.
type deflater struct {
	z *zlib.Writer
}

func (d *deflater) deflate(parts ...[]byte) []byte {
	data := slices.Concat(parts...)
	if len(data) <= smallObject {
		// The header, one final block that is not compressed, and the checksum.
		out := binary.LittleEndian.AppendUint16([]byte{0x78, 0x01, 0x01}, uint16(len(data)))
		out = append(binary.LittleEndian.AppendUint16(out, ^uint16(len(data))), data...)
		return binary.BigEndian.AppendUint32(out, adler32.Checksum(data))
	}
	var out bytes.Buffer
	if d.z == nil {
		d.z, _ = zlib.NewWriterLevel(&out, zlib.BestSpeed) // The level is valid.
	}
	d.z.Reset(&out)
	_, _ = d.z.Write(data) // A buffer takes everything.
	_ = d.z.Close()
	return out.Bytes()
}
