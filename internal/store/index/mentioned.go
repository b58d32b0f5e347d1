package index

import "slices"

// shortestMention is how many digits of a card's id name it in a text.
const shortestMention = 8

// CardsCalled returns the ids of the cards that answer to each of the names, which
// are in lower case: by callsign, by alias, or by their id or enough of its start.
func (v *View) CardsCalled(names []string) map[string][]string {
	called := map[string][]string{}
	for scan := range v.rows(`
		SELECT j.value, s.id FROM json_each(?1) j CROSS JOIN keys k ON k.key = ?2 || j.value CROSS JOIN subjects s USING (sid)
		UNION ALL
		SELECT j.value, c.id FROM json_each(?1) j CROSS JOIN cards c ON c.id >= j.value AND c.id < j.value || ?3
		WHERE c.id = j.value OR length(j.value) >= ?4`, string(encode(v, names)), NameKey(""), lastRune, shortestMention) {
		var name, id string
		if scan(&name, &id) && !slices.Contains(called[name], id) {
			called[name] = append(called[name], id)
		}
	}
	return called
}
