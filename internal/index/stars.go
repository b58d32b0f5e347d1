package index

func starKinds() []folder { return nil }
