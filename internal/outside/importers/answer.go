package importers

import (
	"bytes"
	"encoding/json"
)

// answerFormat returns the format of the lines in what `dipper export --json`
// printed, or "" if data starts in any other way.
func answerFormat(data []byte) Format {
	start := bytes.Join(bytes.Fields(data[:min(len(data), 100)]), nil)
	for _, format := range []Format{Dipper, Beads} {
		if bytes.HasPrefix(start, []byte(`{"format":"`+format+`","projectId":`)) {
			return format
		}
	}
	return ""
}

// unwrapAnswer returns the lines in such an answer, and any other data as it is.
// An agent that adds --json to every command has made a backup all the same.
func unwrapAnswer(data []byte) []byte {
	var answer struct {
		Lines []json.RawMessage `json:"lines"`
	}
	if answerFormat(data) == "" || json.Unmarshal(data, &answer) != nil || answer.Lines == nil {
		return data
	}
	var lines bytes.Buffer
	for _, line := range answer.Lines {
		_ = json.Compact(&lines, line) // It was parsed a moment ago.
		lines.WriteByte('\n')
	}
	return lines.Bytes()
}
