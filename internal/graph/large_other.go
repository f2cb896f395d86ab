//go:build !linux

package graph

func populate([]byte) {}
