package input

import (
	"bytes"
	"fmt"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"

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
	if order, ok := utf16Order(data); ok {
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
			return undecodable(data, at, line, fmt.Sprintf("byte 0x%02x is not UTF-8 text", data[at]))
		}
		at += size
	}
}

// An UndecodableError is the failure to read bytes as text.
type UndecodableError struct {
	// Line is where the text breaks off.
	Line int
	error
}

func (e UndecodableError) Unwrap() error { return e.error }

// undecodable blames an offset in data, whose first line has the given number.
func undecodable(data []byte, offset, line int, problem string) error {
	return UndecodableError{
		Line:  line + bytes.Count(data[:offset], []byte("\n")),
		error: fault.Usage(fault.CodeInvalidInput, "%s: %s", position(data, offset, line), problem).WithHint("save the file as UTF-8"),
	}
}

// utf16Order returns the byte order of data, if it is UTF-16. With no mark, the
// zero half of a first ASCII character gives it away.
func utf16Order(data []byte) (order unicode.Endianness, ok bool) {
	if len(data) < 2 {
		return order, false
	}
	little := bytes.HasPrefix(data, []byte{0xff, 0xfe}) || data[0] != 0 && data[1] == 0
	big := bytes.HasPrefix(data, []byte{0xfe, 0xff}) || data[0] == 0 && data[1] != 0
	if little {
		return unicode.LittleEndian, true
	}
	return unicode.BigEndian, big
}

// fromUTF16 refuses half a character. The decoder would put U+FFFD in its place,
// so text that does not encode back to data has lost something.
func fromUTF16(data []byte, order unicode.Endianness) ([]byte, error) {
	utf16 := unicode.UTF16(order, unicode.IgnoreBOM)
	decoded, _ := utf16.NewDecoder().Bytes(data) // It fails on no input.
	at := bytes.Index(decoded, []byte("\ufffd"))
	if at < 0 {
		return decoded, nil
	}
	if again, _ := utf16.NewEncoder().Bytes(decoded); !bytes.Equal(again, data) {
		return nil, undecodable(decoded, at, 1, "the UTF-16 text is broken")
	}
	return decoded, nil
}

// position writes the line and column of an offset in data, whose first line has this number.
func position(data []byte, offset, line int) string {
	before := data[:min(offset, len(data))]
	column := utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:]) + 1
	return fmt.Sprintf("line %d, column %d", bytes.Count(before, []byte("\n"))+line, column)
}
