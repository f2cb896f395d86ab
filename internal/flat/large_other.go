//go:build !linux

package flat

func populate([]byte) {}
