package local

import (
	"path/filepath"

	"github.com/dipper/dipper/internal/base/digest"
)

// A Root is the folder that holds every project. Its methods name the files
// that belong to the machine and to no one project.
type Root string

func (r Root) path(elem ...string) string { return filepath.Join(string(r), filepath.Join(elem...)) }

// Projects is the folder of the projects' homes.
func (r Root) Projects() string { return r.path("projects") }

// Home is the folder of one project.
func (r Root) Home(projectID string) Home { return Home(r.path("projects", projectID)) }

// Remote holds this machine's memory remote.
func (r Root) Remote() string { return r.path("remote.json") }

// LastPush holds when a background push last had its turn.
func (r Root) LastPush() string { return r.path("last-push.json") }

// Roster holds the jurors and readers.
func (r Root) Roster() string { return r.path("jury.json") }

// Skills is the folder of the skills that clients link to.
func (r Root) Skills() string { return r.path("skills") }

// SkillExports lists the folders that skills were exported to.
func (r Root) SkillExports() string { return r.path("agents", "exports.json") }

// Installation holds what a client's settings file lacked before hooks were put in it.
func (r Root) Installation(settings string) string {
	return r.path("agents", "installed", digest.Of(settings)+".json")
}

// Setup lists what `dipper setup` added to the clients' files.
func (r Root) Setup() string { return r.path("agents", "setup.json") }

// HookRun holds when a client last ran a hook.
func (r Root) HookRun(harness, hook string) string {
	return r.path("agents", "ran", harness+"-"+hook+".json")
}

// Tally holds what the stop gate counts under a key: a folder, a goal and perhaps a conversation.
func (r Root) Tally(key ...string) string { return r.path("agents", "holds", digest.Of(key)+".json") }

// Fingerprints is the cache of file hashes for checkouts that have no project.
func (r Root) Fingerprints() string { return r.path("agents", "fingerprints") }
