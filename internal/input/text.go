// Package input reads text and JSON as people and agents really write them,
// and holds every request to the same limits.
package input

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/dipper/dipper/internal/fault"
)

// The limits on what a caller may send.
const (
	MaxRequest  = 16 << 20
	MaxNesting  = 64
	MaxList     = 10000
	MaxTitle    = 500 // characters
	MaxText     = 256 << 10
	MaxDocument = 1 << 20
)

// ReadFile returns the bytes of the named file, or of stdin for "-". It refuses
// more than limit bytes without holding them; what names the thing limited.
func ReadFile(name string, stdin io.Reader, what string, limit int) ([]byte, error) {
	tooLarge := fault.Usage("too-large", "%s is over the limit of %s for %s", Label(name), Size(limit), what).
		WithHint("split it into smaller parts")
	unreadable := func(err error) error {
		return fault.Usage("unreadable-input", "%w", err).WithHint("give the path of a file, or - for standard input")
	}
	if name != "-" {
		f, err := os.Open(name)
		if err != nil {
			return nil, unreadable(err)
		}
		defer f.Close()
		if info, err := f.Stat(); err == nil && info.Size() > int64(limit) {
			return nil, tooLarge
		}
		stdin = f
	}
	data, err := io.ReadAll(io.LimitReader(stdin, int64(limit)+1))
	if err != nil {
		return nil, unreadable(err)
	}
	if len(data) > limit {
		return nil, tooLarge
	}
	return data, nil
}

// Label is what messages call the named file.
func Label(name string) string {
	if name == "-" {
		return "standard input"
	}
	return name
}

// Size writes one of the limits.
func Size(bytes int) string {
	if bytes >= 1<<20 {
		return fmt.Sprintf("%d MiB", bytes>>20)
	}
	return fmt.Sprintf("%d KiB", bytes>>10)
}

// Text decodes a file: UTF-8 or UTF-16, with or without a byte-order mark, and
// with any system's line ends. The result is UTF-8 with LF.
func Text(data []byte) (string, error) {
	s := string(data)
	if order := utf16Order(data); order != nil {
		var err error
		if s, err = fromUTF16(data, order); err != nil {
			return "", err
		}
	}
	s = strings.TrimLeft(s, "\ufeff")
	if !strings.Contains(s, "\n") {
		s = strings.ReplaceAll(s, "\r", "\n")
	}
	s = strings.ReplaceAll(strings.ReplaceAll(s, "\r\r\n", "\n"), "\r\n", "\n")
	for i, r := range s {
		if _, size := utf8.DecodeRuneInString(s[i:]); r == 0 || r == utf8.RuneError && size == 1 {
			return "", undecodable("%s: byte 0x%02x is not UTF-8 text", position(s, i), s[i])
		}
	}
	return s, nil
}

func undecodable(format string, args ...any) error {
	return fault.Usage("invalid-input", format, args...).WithHint("save the file as UTF-8")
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

func fromUTF16(data []byte, order binary.ByteOrder) (string, error) {
	var b strings.Builder
	for at := 0; at < len(data); at += 2 {
		r := utf8.RuneError
		if at+2 <= len(data) {
			if r = rune(order.Uint16(data[at:])); !utf16.IsSurrogate(r) {
				b.WriteRune(r)
				continue
			}
		}
		if at += 2; at+2 <= len(data) {
			if r = utf16.DecodeRune(r, rune(order.Uint16(data[at:]))); r != utf8.RuneError {
				b.WriteRune(r)
				continue
			}
		}
		return "", undecodable("%s: the UTF-16 text is broken", position(b.String(), b.Len()))
	}
	return b.String(), nil
}

// position writes the line and column of an offset in s.
func position(s string, offset int) string {
	before := s[:offset]
	column := utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:]) + 1
	return fmt.Sprintf("line %d, column %d", strings.Count(before, "\n")+1, column)
}
