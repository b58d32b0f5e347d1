package input

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/dipper/dipper/internal/base/fault"
)

// Text decodes a file: UTF-8 or UTF-16, with or without a byte-order mark, and
// with any system's line ends. The result is UTF-8 with LF.
func Text(data []byte) (string, error) {
	data, err := decodeText(data)
	return string(data), err
}

func decodeText(data []byte) ([]byte, error) {
	data, err := Transcode(data)
	if err != nil {
		return nil, err
	}
	if err := Legible(data, 1); err != nil {
		return nil, err
	}
	return data, nil
}

// Transcode is the first half of Text, for files that are judged line by line.
// It returns data itself if there is nothing to change.
func Transcode(data []byte) ([]byte, error) {
	if bytes.HasPrefix(data, []byte("\xff\xfe\x00\x00")) || bytes.HasPrefix(data, []byte("\x00\x00\xfe\xff")) {
		return nil, undecodable("the text is UTF-32")
	}
	if order := utf16Order(data); order != nil {
		var err error
		data, err = fromUTF16(data, order)
		if err != nil {
			return nil, err
		}
	}
	data = bytes.TrimLeft(data, "\ufeff")
	if !bytes.ContainsRune(data, '\r') {
		return data, nil
	}
	// A line that an editor has added does not hide that the rest end in CR.
	if !bytes.ContainsRune(bytes.TrimRight(data, "\n"), '\n') && !bytes.HasSuffix(data, []byte("\r\n")) {
		return bytes.ReplaceAll(data, []byte("\r"), []byte("\n")), nil
	}
	data = bytes.ReplaceAll(data, []byte("\r\r\n"), []byte("\n"))
	return bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), nil
}

// Legible is the second half of Text: it refuses what is not UTF-8 text. line
// is the number of data's first line.
func Legible(data []byte, line int) error {
	if utf8.Valid(data) && !bytes.ContainsRune(data, 0) {
		return nil
	}
	for at := 0; ; {
		r, size := utf8.DecodeRune(data[at:])
		if r == 0 || r == utf8.RuneError && size == 1 {
			return undecodable("%s: byte 0x%02x is not UTF-8 text", position(data, at, line), data[at])
		}
		at += size
	}
}

func undecodable(format string, args ...any) error {
	return fault.Usage(fault.CodeInvalidInput, format, args...).WithHint("save the file as UTF-8")
}

// utf16Order returns the byte order of data, or nil if it is not UTF-16. With
// no mark, the zero half of a first ASCII character gives it away.
func utf16Order(data []byte) binary.ByteOrder {
	switch {
	case len(data) < 2:
		return nil
	case bytes.HasPrefix(data, []byte{0xff, 0xfe}), data[0] != 0 && data[1] == 0:
		return binary.LittleEndian
	case bytes.HasPrefix(data, []byte{0xfe, 0xff}), data[0] == 0 && data[1] != 0:
		return binary.BigEndian
	}
	return nil
}

func fromUTF16(data []byte, order binary.ByteOrder) ([]byte, error) {
	out := make([]byte, 0, len(data)/2)
	for at := 0; at < len(data); at += 2 {
		r := utf8.RuneError
		if at+2 <= len(data) {
			r = rune(order.Uint16(data[at:]))
			if !utf16.IsSurrogate(r) {
				out = utf8.AppendRune(out, r)
				continue
			}
		}
		at += 2
		if at+2 <= len(data) {
			r = utf16.DecodeRune(r, rune(order.Uint16(data[at:])))
			if r != utf8.RuneError {
				out = utf8.AppendRune(out, r)
				continue
			}
		}
		return nil, undecodable("%s: the UTF-16 text is broken", position(out, len(out), 1))
	}
	return out, nil
}

// position writes the line and column of an offset in data, whose first line has this number.
func position(data []byte, offset, line int) string {
	before := data[:min(offset, len(data))]
	column := utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:]) + 1
	return fmt.Sprintf("line %d, column %d", bytes.Count(before, []byte("\n"))+line, column)
}
