package importers

import "path/filepath"

// TrackersIn returns the trackers that a checkout keeps in their own usual
// folders. Unlike Read, it takes no loose file at the top for one.
func TrackersIn(top string) []Location {
	var found []Location
	for _, place := range []Location{{Beads, ".beads"}, {TaskMaster, ".taskmaster"}, {Backlog, "."}} {
		folder := filepath.Join(top, place.Path)
		l, err := Request{}.findIn(folder, place.Format)
		if err == nil && l.Path != top {
			found = append(found, Location{l.Format, folder})
		}
	}
	return found
}
