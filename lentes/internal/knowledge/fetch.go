package knowledge

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"mime"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"
	"unicode/utf8"

	"code.dny.dev/ssrf"
	"golang.org/x/net/html/charset"

	"example.com/lifecycle/pkg/textfile"
)

const (
	maxPageBytes = 5 << 20
	maxRedirects = 5
	fetchTimeout = 20 * time.Second
)

// ErrNotPublic means that a URL, or a redirect from it, leads somewhere private.
var ErrNotPublic = errors.New("only public addresses on ports 80 and 443 are fetched; save the page and add the file")

// Fetcher reads pages from the public web.
type Fetcher struct {
	Resolve func(ctx context.Context, network, host string) ([]netip.Addr, error)
	Dial    func(ctx context.Context, network, address string) (net.Conn, error)
	Timeout time.Duration
}

// Web returns the Fetcher that uses this machine's network.
func Web() Fetcher {
	dialer := &net.Dialer{Timeout: fetchTimeout / 4} // leaves time for the host's other addresses
	return Fetcher{Resolve: net.DefaultResolver.LookupNetIP, Dial: dialer.DialContext, Timeout: fetchTimeout}
}

// IsURL tells a URL from a path.
func IsURL(location string) bool { return strings.Contains(location, "://") }

// Fetch reads the sources at an http or https URL, which is also their id.
func (f Fetcher) Fetch(ctx context.Context, location string) ([]Source, error) {
	address, err := url.Parse(location)
	if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return nil, errors.New("a source's URL must look like https://host/page")
	}
	if address.User != nil {
		return nil, errors.New("a URL with a password would be cited to shoppers; save the page and add the file")
	}
	address.Fragment = ""
	id := address.String()
	text, read, err := f.get(ctx, id)
	if failure, ok := errors.AsType[net.Error](err); ok && failure.Timeout() {
		err = fmt.Errorf("no answer within the time limit of %v", f.Timeout)
	} else if failure, ok := errors.AsType[*url.Error](err); ok {
		err = failure.Err
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", id, err)
	}
	return parse(read, id, id, text)
}

func (f Fetcher) get(ctx context.Context, location string) ([]byte, format, error) {
	client := &http.Client{
		// No proxy: the guard would see only the proxy's address.
		Transport: &http.Transport{DialContext: f.dialPublic, DisableKeepAlives: true, ForceAttemptHTTP2: true},
		Timeout:   f.Timeout,
		CheckRedirect: func(_ *http.Request, via []*http.Request) error {
			if len(via) > maxRedirects {
				return fmt.Errorf("more than %d redirects", maxRedirects)
			}
			return nil
		},
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, location, nil)
	if err != nil {
		return nil, nil, err
	}
	request.Header.Set("User-Agent", "lentes")
	response, err := client.Do(request)
	if err != nil {
		return nil, nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, nil, fmt.Errorf("the server answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	}
	read, err := formatServed(response)
	if err != nil {
		return nil, nil, err
	}
	text, err := readPage(response)
	return text, read, err
}

// dialPublic connects to the very address that it checked, so a name that
// resolves differently a moment later gains nothing. Every redirect comes here too.
func (f Fetcher) dialPublic(ctx context.Context, _, hostPort string) (net.Conn, error) {
	host, port, err := net.SplitHostPort(hostPort)
	if err != nil {
		return nil, err
	}
	addresses, err := f.Resolve(ctx, "ip", host)
	if err != nil {
		return nil, err
	}
	guard := ssrf.New()
	err = fmt.Errorf("%s has no address", host)
	for _, address := range addresses {
		address = address.Unmap()
		network, target := "tcp6", net.JoinHostPort(address.String(), port)
		if address.Is4() {
			network = "tcp4"
		}
		if guard.Safe(network, target, nil) != nil {
			return nil, fmt.Errorf("it leads to %s: %w", target, ErrNotPublic)
		}
		var conn net.Conn
		if conn, err = f.Dial(ctx, network, target); err == nil {
			return conn, nil
		}
	}
	return nil, err
}

func formatServed(response *http.Response) (format, error) {
	kind, _, _ := mime.ParseMediaType(response.Header.Get("Content-Type"))
	switch byName := formatOf(response.Request.URL.Path); {
	case kind == "text/html" || kind == "application/xhtml+xml":
		return readHTML, nil
	case kind == "text/markdown":
		return readMarkdown, nil
	case byName != nil:
		return byName, nil
	case kind == "text/plain":
		return readText, nil
	}
	return nil, fmt.Errorf("the server sent %q, not HTML, Markdown, text or JSON Lines", kind)
}

func readPage(response *http.Response) ([]byte, error) {
	raw, err := io.ReadAll(io.LimitReader(response.Body, maxPageBytes+1))
	if err != nil {
		return nil, err
	}
	if len(raw) > maxPageBytes {
		return nil, fmt.Errorf("the page is over the limit of %d MiB", maxPageBytes>>20)
	}
	if utf8.Valid(raw) {
		return textfile.Decode(raw)
	}
	// The web, unlike a file, says which encoding it uses.
	decoded, err := charset.NewReader(bytes.NewReader(raw), response.Header.Get("Content-Type"))
	if err != nil {
		return nil, err
	}
	return textfile.ReadFrom("the page", decoded, 3*maxPageBytes)
}
