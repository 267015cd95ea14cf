package httpcall_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"example.com/lifecycle/pkg/httpcall"
)

func TestOnlyHTTPSLeavesTheMachine(t *testing.T) {
	for address, allowed := range map[string]bool{
		"https://shop.example/hook": true, "http://127.0.0.1:8000": true, "http://LOCALHOST": true, "http://[::1]:80": true,
		"http://shop.example": false, "http://localhost.shop.example": false, "http://127.0.0.1@shop.example": false,
		"shop.example": false, "ftp://localhost": false, "https://": false, "": false,
	} {
		if err := httpcall.CheckURL("the webhook", address); (err == nil) != allowed {
			t.Errorf("%q gave %v", address, err)
		}
	}
}

func TestACallKeepsToItsLimits(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/moved":
			http.Redirect(w, r, "/", http.StatusTemporaryRedirect)
		case "/large":
			_, _ = w.Write(make([]byte, 2<<20))
		case "/slow":
			<-r.Context().Done()
		}
	}))
	defer server.Close()
	get := func(path string, timeout time.Duration) (httpcall.Reply, error) {
		return httpcall.Request{
			Method: http.MethodGet, URL: server.URL + path + "?key=secret", Header: http.Header{}, Timeout: timeout, MaxReply: 1 << 20,
		}.Do(t.Context())
	}
	if reply, err := get("/moved", time.Minute); err != nil || reply.Status != http.StatusTemporaryRedirect {
		t.Errorf("a redirect gave %d, %v", reply.Status, err)
	}
	if _, err := get("/large", time.Minute); err == nil || !strings.Contains(err.Error(), "over 1 MiB") {
		t.Errorf("a large answer gave %v", err)
	}
	if _, err := get("/slow", time.Millisecond); err == nil || strings.Contains(err.Error(), "secret") {
		t.Errorf("a slow answer gave %v", err)
	}
}
