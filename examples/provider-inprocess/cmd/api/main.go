// Command api serves Acme's API on loopback, and prints its address.
package main

import (
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"

	"github.com/typedref/typedref/examples/provider-inprocess/internal/acme"
)

func main() {
	port := flag.Int("port", 8080, "the port to listen on; 0 picks a free one")
	flag.Parse()
	l, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", *port))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("http://%s\n", l.Addr())
	log.Fatal(http.Serve(l, acme.NewServer()))
}
