package text

import "testing"

func TestOnlyANearSpellingIsSuggested(t *testing.T) {
	for typed, want := range map[string]string{
		"pt": `did you mean "put"?`, "shwo": `did you mean "show"?`, "get": "use one of put, show",
	} {
		if got := Suggest(typed, []string{"put", "show"}); got != want {
			t.Errorf("%s: %s", typed, got)
		}
	}
}
