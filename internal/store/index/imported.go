package index

import "encoding/json"

// An Imported selects the cards for which an import kept a value under one of some keys.
type Imported struct {
	Keys  []string
	Value string
}

// narrow reads the state of every card that passes the other conditions. Filing
// cards under all that an import kept would slow every import, for a rare question.
//
// What was kept may be a list with ", " between its members. Letter case and an @ make no difference.
func (f Imported) narrow(w *where) {
	keys, _ := json.Marshal(f.Keys) // Text always encodes.
	w.and(`EXISTS (SELECT 1 FROM subjects s, json_each(CAST(s.state AS TEXT), '$.extra') kept
		WHERE s.sid = cards.sid AND lower(kept.key) IN (SELECT lower(value) FROM json_each(?))
		AND instr(', ' || lower(replace(json_extract(kept.value, '$[#-1].value'), '@', '')) || ', ', ', ' || lower(replace(?, '@', '')) || ', '))`,
		string(keys), f.Value)
}
