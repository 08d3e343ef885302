package rig

import (
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"
)

// Metrics returns what a program serves at an address, by each sample's name with its labels.
func Metrics(t testing.TB, address string) map[string]float64 {
	t.Helper()
	resp, err := http.Get("http://" + address + "/metrics")
	Must(t, err)
	defer resp.Body.Close() //nolint:errcheck // Only read.
	body, err := io.ReadAll(resp.Body)
	Must(t, err)

	samples := map[string]float64{}
	for line := range strings.Lines(string(body)) {
		if space := strings.LastIndexByte(line, ' '); space > 0 && line[0] != '#' {
			samples[line[:space]], err = strconv.ParseFloat(strings.TrimSpace(line[space:]), 64)
			Must(t, err)
		}
	}
	return samples
}
