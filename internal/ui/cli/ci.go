package cli

import (
	"os"

	"github.com/dipper/dipper/internal/rules/event"
)

// ciRun returns the CI service that runs this process and who set it off, or zero.
func ciRun() event.Behalf {
	for _, service := range []struct{ name, marker, person string }{
		{"github-actions", "GITHUB_ACTIONS", "GITHUB_ACTOR"},
		{"gitlab-ci", "GITLAB_CI", "GITLAB_USER_LOGIN"},
		{"circleci", "CIRCLECI", "CIRCLE_USERNAME"},
		{"buildkite", "BUILDKITE", "BUILDKITE_BUILD_CREATOR"},
		{"ci", "CI", ""},
	} {
		if set := os.Getenv(service.marker); set != "" && set != "false" && set != "0" {
			return event.Behalf{Via: service.name, For: os.Getenv(service.person)}
		}
	}
	return event.Behalf{}
}
