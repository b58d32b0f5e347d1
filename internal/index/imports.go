package index

func importKinds() []folder { return nil }
