package index

import "github.com/dipper/dipper/internal/rules/ledger"

// Ledgers is what each source of an import last said.
func Ledgers() Kind[ledger.Ledger] {
	return Kind[ledger.Ledger]{
		ledger.SubjectKind, (*ledger.Ledger).Apply,
		func(ledger.Ledger) entry { return entry{live: true} }, ledger.Describe,
	}
}
