package checkout

import (
	"context"
	"strings"

	"github.com/dipper/dipper/internal/base/text"
)

// mostMessage is the most bytes that are kept of a commit's message.
const mostMessage = 8 << 10

// Messages returns the message of each commit with one of these full ids.
func (c Checkout) Messages(ctx context.Context, ids []string) (map[string]string, error) {
	messages := map[string]string{}
	if len(ids) == 0 {
		return messages, nil
	}
	id := ""
	err := c.lines(ctx, strings.Join(ids, "\n")+"\n", func(line string) bool {
		// No message holds a NUL.
		if next, opens := strings.CutPrefix(line, "\x00"); opens {
			id = next
		} else if len(messages[id]) < mostMessage {
			messages[id] += text.Clip(line, mostMessage) + "\n"
		}
		return true
	}, "rev-list", "--no-commit-header", "--encoding=UTF-8", "--format=%x00%H%n%B", "--ignore-missing", "--no-walk", "--stdin", "--")
	return messages, err
}
