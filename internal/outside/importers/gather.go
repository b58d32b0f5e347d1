package importers

import "github.com/dipper/dipper/internal/base/parallel"

// gather calls do for each index below n, on every core. What the calls add to
// their parts ends up in s, as if they had added it there one after another.
func (s *Source) gather(n int, do func(part *Source, i int)) {
	parts := make([]Source, parallel.Shares(n))
	for i := range parts {
		parts[i].Format = s.Format
	}
	parallel.InShares(n, len(parts), func(share, i int) { do(&parts[share], i) })
	for _, part := range parts {
		s.records = append(s.records, part.records...)
		s.Bad = append(s.Bad, part.Bad...)
		s.skipped = append(s.skipped, part.skipped...)
		s.warnings = append(s.warnings, part.warnings...)
		s.saw(part.asOf)
	}
}
