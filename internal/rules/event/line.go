package event

// An Encoded is an encoded event without its line end, and the event's clock.
type Encoded struct {
	Clock int64
	JSON  []byte
}
