package local

import "github.com/dipper/dipper/internal/base/digest"

// Reminded holds the refs that the hooks have told a conversation.
func (h Home) Reminded(conversation string) string {
	return h.state("reminded", digest.Of(conversation)+".json")
}
