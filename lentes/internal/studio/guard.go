package studio

import (
	"encoding/json"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"example.com/lifecycle/lentes/internal/quota"
	"example.com/lifecycle/lentes/internal/site"
)

// maxFormBytes leaves room for a pasted or uploaded source.
const maxFormBytes = 5 << 20

// guard wraps every page. A foreign Host is how DNS rebinding would reach a
// loopback server from a page on the web.
func (s *Studio) guard(pages http.Handler) http.Handler {
	sameSite := http.NewCrossOriginProtection().Handler(http.MaxBytesHandler(pages, maxFormBytes))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'; object-src 'none'")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Cache-Control", "no-store")
		if !s.isOwnHost(r) {
			http.Error(w, "This studio does not answer to that host name. Its operator can allow it with --host.", http.StatusForbidden)
			return
		}
		sameSite.ServeHTTP(w, r)
	})
}

func (s *Studio) isOwnHost(r *http.Request) bool {
	host := hostName(r.Host)
	if local, ok := r.Context().Value(http.LocalAddrContextKey).(net.Addr); ok && host == hostName(local.String()) {
		return true
	}
	return host == "localhost" || host == "127.0.0.1" || host == "::1" ||
		slices.ContainsFunc(s.Hosts, func(allowed string) bool { return hostName(allowed) == host })
}

func hostName(hostPort string) string { return strings.ToLower((&url.URL{Host: hostPort}).Hostname()) }

// caller is the address that a request counts against. Only the last entry of
// X-Forwarded-For is the proxy's own word; a client writes the others.
func (s *Studio) caller(r *http.Request) string {
	text := hostName(r.RemoteAddr)
	if forwarded := strings.Join(r.Header.Values("X-Forwarded-For"), ","); s.BehindProxy && forwarded != "" {
		text = strings.TrimSpace(forwarded[strings.LastIndex(forwarded, ",")+1:])
	}
	address, err := netip.ParseAddr(text)
	if err != nil {
		return hostName(text)
	}
	if address = address.Unmap(); address.Is6() { // one subscriber holds a whole /64
		return netip.PrefixFrom(address, 64).Masked().String()
	}
	return address.String()
}

// admit counts a request against the limits, and says when to retry if it is refused.
func (s *Studio) admit(w http.ResponseWriter, r *http.Request) (refund func(), err error) {
	refund, err = s.Meter.Admit(r.Context(), s.caller(r))
	if exceeded, ok := errors.AsType[*quota.Exceeded](err); ok {
		w.Header().Set("Retry-After", strconv.Itoa(int(exceeded.Resets.Sub(s.Meter.Now()).Seconds())+1))
	}
	return refund, err
}

// metered puts a page's action behind the limits.
func (s *Studio) metered(next action) action {
	return func(v *visit) error {
		refund, err := s.admit(v.w, v.Request)
		if err != nil {
			return err
		}
		if err = next(v); err != nil && explain(err).status < http.StatusInternalServerError {
			refund()
		}
		return err
	}
}

func adminOnly(next action) action {
	return func(v *visit) error {
		if !v.Admin {
			return errSignIn
		}
		return next(v)
	}
}

// serveSite puts the shop's chat endpoint behind the limits. It checks its own
// signed tokens, and is called from another site by design.
func (s *Studio) serveSite(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodPost {
		s.Site.ServeHTTP(w, r)
		return
	}
	refund, err := s.admit(w, r)
	if err != nil {
		s.refuseSite(w, err)
		return
	}
	watched := &statusWatcher{ResponseWriter: w}
	s.Site.ServeHTTP(watched, r)
	if watched.status/100 == 4 {
		refund()
	}
}

type statusWatcher struct {
	http.ResponseWriter
	status int
}

func (w *statusWatcher) WriteHeader(status int) {
	w.status = status
	w.ResponseWriter.WriteHeader(status)
}

// refuseSite answers in the endpoint's own form, which a shop's page can read.
func (s *Studio) refuseSite(w http.ResponseWriter, err error) {
	p := explain(err)
	if p.status >= http.StatusInternalServerError {
		s.Log.Printf("%s: %v", site.Path, err)
	}
	w.Header().Set("Access-Control-Allow-Origin", "*")
	w.Header().Set("Access-Control-Expose-Headers", "Retry-After")
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(p.status)
	_ = json.NewEncoder(w).Encode(map[string]string{"error": p.Error()}) // the shopper may have left
}
