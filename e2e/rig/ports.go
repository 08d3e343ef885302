package rig

import (
	"net"
	"testing"
)

// FreePorts returns loopback ports that nothing listens on. The system gives them to nobody else until the test ends.
func FreePorts(t testing.TB, n int) []int {
	t.Helper()
	ports := make([]int, n)
	for i := range ports {
		ports[i] = reservePort(t)
	}
	return ports
}

// reservePort holds a connection on the port. That keeps it from whoever asks for any, and lets a server listen that names it.
func reservePort(t testing.TB) int {
	t.Helper()
	l, err := net.Listen("tcp", "127.0.0.1:0")
	Must(t, err)
	defer l.Close() //nolint:errcheck // Nothing was sent.

	dialled, err := net.Dial("tcp", l.Addr().String())
	Must(t, err)
	accepted, err := l.Accept()
	Must(t, err)
	t.Cleanup(func() { _, _ = dialled.Close(), accepted.Close() })
	return l.Addr().(*net.TCPAddr).Port
}
