package rig

import (
	"fmt"
	"net"
	"slices"
	"testing"
)

func TestAFreePortGoesOnlyToWhoNamesIt(t *testing.T) {
	ports := FreePorts(t, 100)

	// Enough that one would get such a port, were those not held.
	for range 2000 {
		l, err := net.Listen("tcp", "127.0.0.1:0")
		Must(t, err)
		Must(t, l.Close())
		if port := l.Addr().(*net.TCPAddr).Port; slices.Contains(ports, port) {
			t.Fatalf("the system has given %d to another", port)
		}
	}
	for _, port := range ports {
		l, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port))
		Must(t, err)
		Must(t, l.Close())
	}
}
