package index

func juryKinds() []folder { return nil }
