package conversation

import (
	"cmp"
	"slices"
	"strings"
)

// PartKey is the key of one of several records that one tool call or message
// gives rise to, such as the files of a patch.
func PartKey(whole, part string) string { return whole + partMark + part }

const partMark = "#"

// wholeKey undoes PartKey.
func wholeKey(key string) string {
	whole, _, _ := strings.Cut(key, partMark)
	return whole
}

// Merge returns the records of a conversation with news read from its transcript,
// in order of time. News with a known key updates that record, so merging the
// same news twice changes nothing. known is left as it is.
func Merge(known, news []Record) []Record {
	m := merger{records: slices.Grow(slices.Clone(known), len(news)), parts: make(map[string][]int, len(known)+len(news))}
	for i, r := range known {
		m.file(r.Key, i)
	}
	for _, r := range news {
		switch r.Kind {
		case Result:
			m.settle(r)
		case Rewind:
			m.rewind(r.Key)
		default:
			m.put(r)
		}
	}
	records := slices.DeleteFunc(m.records, func(r Record) bool { return r.Kind == dropped })
	byTime := func(a, b Record) int { return cmp.Compare(a.At, b.At) }
	if !slices.IsSortedFunc(records, byTime) {
		slices.SortStableFunc(records, byTime)
	}
	return records
}

// dropped is the kind of a record that a merge is about to remove.
const dropped Kind = ""

type merger struct {
	records []Record
	// parts gives, for a whole key, the places of the records that share it.
	parts map[string][]int
}

func (m *merger) file(key string, place int) {
	whole := wholeKey(key)
	m.parts[whole] = append(m.parts[whole], place)
}

// put adds a record, or updates the one of its kind that has its key.
func (m *merger) put(r Record) {
	for _, i := range m.parts[wholeKey(r.Key)] {
		old := &m.records[i]
		if old.Key != r.Key || old.Kind != r.Kind {
			continue
		}
		// A call that is read again comes before its result, which it must not undo.
		if r.Outcome == Pending && r.Kind != Step {
			r.Outcome, r.Exit, r.Output = old.Outcome, old.Exit, old.Output
		}
		r.At = old.At
		r.Text = cmp.Or(r.Text, old.Text)
		if !old.Erased {
			*old = withoutDipperOutput(r)
		}
		return
	}
	m.file(r.Key, len(m.records))
	m.records = append(m.records, withoutDipperOutput(r))
}

// settle gives a result to the records of its call. Only a command keeps output.
func (m *merger) settle(result Record) {
	for _, i := range m.parts[result.Key] {
		call := &m.records[i]
		if call.Erased || call.Kind != Command && call.Kind != Edit && call.Kind != Read {
			continue
		}
		call.Outcome = result.Outcome
		if call.Kind == Command {
			call.Exit, call.Output = result.Exit, result.Output
			*call = withoutDipperOutput(*call)
		}
	}
}

// rewind drops what was said and planned from a message on. What was run,
// edited and paid for has happened all the same.
func (m *merger) rewind(key string) {
	places := m.parts[key]
	first := slices.IndexFunc(places, func(i int) bool { return m.records[i].Kind != dropped })
	if first < 0 {
		return
	}
	for i := places[first]; i < len(m.records); i++ {
		r := &m.records[i]
		if !r.Erased && (r.Kind == Prompt || r.Kind == Reply || r.Kind == Plan) {
			r.Kind = dropped
		}
	}
}

// withoutDipperOutput drops the output of a command line that also calls Dipper.
// Memory would otherwise feed on what it had printed itself.
func withoutDipperOutput(r Record) Record {
	if r.Output != "" && callsDipper(r.Text) {
		r.Output = ""
	}
	return r
}

// FirstDifference returns the place from which after differs from before. It is
// the length of both if they are equal.
func FirstDifference(before, after []Record) int {
	i := 0
	for i < len(before) && i < len(after) && before[i] == after[i] {
		i++
	}
	return i
}
