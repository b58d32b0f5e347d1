package harness

import "os"

// GeminiSandboxesTools reports whether the user's settings, or those of the checkout
// at top, put each of Gemini CLI's tools in a sandbox. That sandbox does not heed
// the list to which set-up adds: it asks the user about each folder.
func (h Homes) GeminiSandboxesTools(top string) bool {
	for _, folder := range []string{Gemini.Folder(top), h.Folder(Gemini)} {
		content, _ := os.ReadFile(Gemini.Settings(folder)) // With no file, nothing is set.
		s, err := openJSON(content)
		if err != nil {
			continue
		}
		if security, ok := s.at('{', "security"); ok && security.find("toolSandboxing") >= 0 {
			return security.literal("toolSandboxing").Bool()
		}
	}
	return false
}
