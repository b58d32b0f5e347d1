package index

func journeyKinds() []folder { return nil }
