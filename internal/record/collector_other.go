//go:build !linux

package record

// Only Linux records, but a spool can be finished anywhere.
type collector struct{}

func startCollector(string) *collector { return nil }
func (*collector) address() string     { return "" }
func (*collector) stop()               {}
