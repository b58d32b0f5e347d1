// Package memory opens Dipper's memory, and has the use cases of a project as a
// whole: making and linking it, its notes and Library, search and recall,
// erasing, import, export and repair.
//
// It is the start of Dipper's Go API. [Open] returns a [Memory], and every use
// case in this package and in cards, freshness, stars, sync, skills and sessions
// is a function that takes a context, that Memory and a request, and returns a
// result. Requests and results are the JSON that the command line reads and
// prints. A refusal is an [*Error], with a code and the way out.
//
// A use case never prints or exits, and holds no lock or file once it has
// returned, so one Memory may serve many goroutines.
package memory
