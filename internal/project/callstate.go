package project

// Haste says what a call's writes wait for, besides the disk.
type Haste int

const (
	// WaitForIndex lets the call read what it wrote. The remote gets it in the background.
	WaitForIndex Haste = iota
	// WaitForDiskOnly suits a call that reads nothing afterwards. A large write
	// is then indexed in the background.
	WaitForDiskOnly
	// WaitForRemote pushes before the call returns, so that other machines see a
	// claim or a handoff at once.
	WaitForRemote
)

// A saveState says what a call has added to the store.
type saveState int

const (
	savedNothing saveState = iota
	savedAndIndexed
	// savedUnindexed leaves the index to the background process.
	savedUnindexed
)

// An exchangeState says what has passed between a call and the remote.
type exchangeState struct {
	// missedFetch is true if the call wanted to fetch and did not, so its view may be old.
	missedFetch bool
	// triedPush is true once the call has pushed or failed to, and pushFailure says why it failed.
	triedPush   bool
	pushFailure error
	// delivered is true once deliver has run, which it does once in a call.
	delivered bool
}

// Wrote reports whether the call has added a commit.
func (p *Project) Wrote() bool { return p.saved != savedNothing }

// MarkWritten tells of a commit that the call added without Write, so that it reaches the remote too.
func (p *Project) MarkWritten() { p.saved = savedAndIndexed }

func (p *Project) urgent() bool { return p.Haste == WaitForRemote }
