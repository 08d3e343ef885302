// Package registry downloads a plugin by Terraform's provider registry protocol, and verifies it.
package registry

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"

	tfaddr "github.com/hashicorp/terraform-registry-address"
	"github.com/pkg/errors"
)

const (
	maxAnswerBytes = 4 << 20
	answerPatience = time.Minute
)

// A Release is one version of a plugin.
type Release struct {
	Address tfaddr.Provider
	Version string
}

var (
	exactVersion = regexp.MustCompile(`^[0-9]+\.[0-9]+\.[0-9]+([-+][\w.+-]+)?$`)
	platformName = regexp.MustCompile(`^([a-z0-9]+)/([a-z0-9]+)$`)
)

// ParseAddress takes owner/name, which is in Terraform's own registry, or host/owner/name.
func ParseAddress(source string) (tfaddr.Provider, error) {
	address, err := tfaddr.ParseProviderSource(source)
	if err != nil || !strings.Contains(source, "/") {
		return address, errors.Errorf("%q is not the address of a Terraform provider: write it as owner/name, or host/owner/name", source)
	}
	return address, nil
}

// ParseRelease takes an address and a version.
func ParseRelease(source, version string) (Release, error) {
	address, err := ParseAddress(source)
	if err != nil {
		return Release{}, err
	}
	version = strings.TrimPrefix(version, "v")
	if !exactVersion.MatchString(version) {
		return Release{}, errors.Errorf("the version of %s is %q: give an exact one, such as 1.2.3", source, version)
	}
	return Release{address, version}, nil
}

func (r Release) String() string {
	return r.Address.ForDisplay() + " " + r.Version
}

// A Platform is named as Go names it.
type Platform struct {
	OS, Arch string
}

// ParsePlatform takes os/arch.
func ParsePlatform(text string) (Platform, error) {
	m := platformName.FindStringSubmatch(text)
	if m == nil {
		return Platform{}, errors.Errorf("%q is not a platform: write it as in linux/amd64", text)
	}
	return Platform{m[1], m[2]}, nil
}

func (p Platform) String() string {
	return p.OS + "_" + p.Arch
}

// Slashed is what ParsePlatform takes.
func (p Platform) Slashed() string {
	return p.OS + "/" + p.Arch
}

// An offer is what a registry says of one platform's archive.
type offer struct {
	Filename     string `json:"filename"`
	DownloadURL  string `json:"download_url"`
	SumsURL      string `json:"shasums_url"`
	SignatureURL string `json:"shasums_signature_url"`
	SigningKeys  struct {
		Keys []struct {
			Armor string `json:"ascii_armor"`
		} `json:"gpg_public_keys"`
	} `json:"signing_keys"`

	// at is its own address, which the others may be relative to.
	at *url.URL
}

// A Client asks registries.
type Client struct {
	HTTP *http.Client
}

func (c Client) findOffer(ctx context.Context, r Release, p Platform) (o offer, err error) {
	var services struct {
		Providers string `json:"providers.v1"`
	}
	host := &url.URL{Scheme: "https", Host: r.Address.Hostname.String()}
	at, err := c.getJSON(ctx, host, "/.well-known/terraform.json", &services)
	if err == nil && services.Providers == "" {
		err = errors.New("it serves no providers")
	}
	if err != nil {
		return o, errors.Wrapf(err, "cannot use %s as a registry; check the address and the network, or use a binary that you have", host.Host)
	}

	path := fmt.Sprintf("%s/%s/%s/%s/download/%s/%s",
		strings.TrimSuffix(services.Providers, "/"), r.Address.Namespace, r.Address.Type, r.Version, p.OS, p.Arch)
	o.at, err = c.getJSON(ctx, at, path, &o)
	if errors.Is(err, errNotFound) {
		return o, errors.Errorf("the registry has no %s for %s: correct the name or the version", r, p)
	}
	return o, err
}

var errNotFound = errors.New("404 Not Found")

// open returns an answer that is 200. Its Request has the address that any redirects have led to.
func (c Client) open(ctx context.Context, base *url.URL, reference string) (*http.Response, error) {
	address, err := base.Parse(reference)
	if err != nil {
		return nil, err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return nil, err
	}
	resp, err := c.HTTP.Do(req)
	if err != nil || resp.StatusCode == http.StatusOK {
		return resp, err
	}

	_ = resp.Body.Close()
	if resp.StatusCode == http.StatusNotFound {
		return nil, errors.Wrap(errNotFound, address.Redacted())
	}
	return nil, errors.Errorf("%s: %s", address.Redacted(), resp.Status)
}

func (c Client) get(ctx context.Context, base *url.URL, reference string) (body []byte, at *url.URL, err error) {
	ctx, cancel := context.WithTimeout(ctx, answerPatience)
	defer cancel()
	resp, err := c.open(ctx, base, reference)
	if err != nil {
		return nil, nil, err
	}
	defer resp.Body.Close() //nolint:errcheck // Only read.
	body, err = io.ReadAll(http.MaxBytesReader(nil, resp.Body, maxAnswerBytes))
	return body, resp.Request.URL, errors.Wrap(err, resp.Request.URL.Redacted())
}

// getJSON insists on TLS to the end, since these answers name the keys that all else is checked with.
func (c Client) getJSON(ctx context.Context, base *url.URL, reference string, into any) (*url.URL, error) {
	body, at, err := c.get(ctx, base, reference)
	switch {
	case err != nil:
		return nil, err
	case at.Scheme != "https":
		return nil, errors.Errorf("%s is not served over HTTPS", at.Redacted())
	}
	return at, errors.Wrap(json.Unmarshal(body, into), at.Redacted())
}
