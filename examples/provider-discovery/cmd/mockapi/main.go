// Mockapi serves the acme API on loopback and prints its URL.
package main

import (
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"

	"github.com/typedref/typedref/examples/provider-discovery/internal/acme"
)

func main() {
	port := flag.Int("port", 8480, "the port to listen on, or 0 for any")
	flag.Parse()
	listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", *port))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("http://%s\n", listener.Addr())
	log.Fatal(http.Serve(listener, acme.NewMock()))
}
