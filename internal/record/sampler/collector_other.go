//go:build !linux

package sampler

// Collector exists only on Linux. Nothing else records, but a spool can be finished anywhere.
type Collector struct{}

// Start returns nil.
func Start(string) *Collector { return nil }

// Address returns nothing.
func (*Collector) Address() string { return "" }

// Stop does nothing.
func (*Collector) Stop() {}
