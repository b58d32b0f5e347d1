// Package sync shares projects between machines through a git remote. [Connect]
// names the remote, [Share] uploads a project and [Attach] fetches it elsewhere.
// [Now] exchanges events; concurrent edits merge, and none is lost.
package sync
