package jury

import (
	"strings"
	"unicode"

	"github.com/dipper/dipper/internal/base/text"
)

// Family returns the canonical spelling of a model family, which is its maker's
// name: "Claude", "claude-opus-4" and "Anthropic" all give "anthropic". A family
// that it does not know keeps its name, in lower case with hyphens.
func Family(name string) string {
	slug := text.Slug(name)
	first := slug
	if end := strings.IndexFunc(slug, func(r rune) bool { return !unicode.IsLetter(r) }); end >= 0 {
		first = slug[:end]
	}
	word, _, _ := strings.Cut(slug, "-")
	for _, spelling := range []string{text.Squash(slug), word, first} {
		switch spelling {
		case "anthropic", "claude", "opus", "sonnet", "haiku":
			return "anthropic"
		case "openai", "gpt", "chatgpt", "codex", "o1", "o3", "o4":
			return "openai"
		case "google", "gemini", "gemma", "deepmind":
			return "google"
		case "meta", "llama":
			return "meta"
		case "xai", "grok":
			return "xai"
		case "mistral", "mistralai", "mixtral", "codestral", "devstral":
			return "mistral"
		case "alibaba", "qwen":
			return "alibaba"
		case "deepseek":
			return "deepseek"
		case "moonshot", "moonshotai", "kimi":
			return "moonshot"
		case "zhipu", "zai", "glm":
			return "zhipu"
		}
	}
	return slug
}
