// Discover prints an Observe-only manifest for each existing object of a kind.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/pkg/errors"

	"github.com/typedref/typedref/discovery"
	"github.com/typedref/typedref/examples/provider-discovery/config"
	"github.com/typedref/typedref/examples/provider-discovery/internal/clients"
)

func main() {
	filter, labels := map[string]any{}, map[string]string{}
	q := discovery.Query{Config: filter, Labels: labels}
	endpoint := flag.String("endpoint", "http://127.0.0.1:8480", "the acme API")
	flag.StringVar(&q.Resource, "resource", "acme_server", "the Terraform resource to list")
	flag.StringVar(&q.Namespace, "namespace", "default", "the namespace of the manifests")
	flag.Int64Var(&q.Limit, "limit", 0, "the most objects to list")
	flag.Func("filter", "an argument of the list, as KEY=VALUE", pair(func(k, v string) { filter[k] = v }))
	flag.Func("label", "a label for each manifest, as KEY=VALUE", pair(func(k, v string) { labels[k] = v }))
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := discovery.Write(os.Stdout, os.Stderr, discovery.List(ctx, config.GetProviderNamespaced(), clients.Setup(*endpoint), q))
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func pair(set func(key, value string)) func(string) error {
	return func(text string) error {
		key, value, ok := strings.Cut(text, "=")
		if !ok {
			return errors.New("write KEY=VALUE")
		}
		set(key, value)
		return nil
	}
}
