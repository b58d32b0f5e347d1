package local

// Personal is the home of the owner's personal memory. It lies outside Projects,
// so nothing that goes through every project meets it.
func (r Root) Personal() Home { return Home(r.path("personal")) }
