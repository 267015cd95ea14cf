// Package apitest runs loopback servers that are held to a vendor's OpenAPI document.
package apitest

import (
	"errors"
	"io/fs"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/getkin/kin-openapi/routers/gorillamux"

	"example.com/lifecycle/pkg/testenv"
)

// The documents, among the public test data.
const (
	Klaviyo    = "klaviyo.openapi.json"
	Braintrust = "braintrust.openapi.json"
)

// Serve runs handler until the test ends. The test fails on a request, or a 2xx
// reply, that the document does not allow. Paths in unlisted go unchecked: the
// documents are cut to some operations.
//
// Without the public test data the server still runs, and checks nothing.
func Serve(t testing.TB, document string, handler http.Handler, unlisted ...string) *httptest.Server {
	t.Helper()
	mux := http.NewServeMux()
	router, err := load(filepath.Join(testenv.Root(t), "..", "shared", "data", "apis", document))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		t.Logf("%s is absent, so requests are not checked against it", document)
		mux.Handle("/", handler)
	case err != nil:
		t.Fatal(err)
	default:
		mux.Handle("/", checked(t, router, handler))
	}
	for _, path := range unlisted {
		mux.Handle(path, handler)
	}
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server
}

var loaded sync.Map // path to routers.Router

func load(path string) (routers.Router, error) {
	if router, ok := loaded.Load(path); ok {
		return router.(routers.Router), nil
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	document, err := openapi3.NewLoader().LoadFromData(text)
	if err != nil {
		return nil, err
	}
	document.Servers = nil // match any host
	router, err := gorillamux.NewRouter(document)
	if err != nil {
		return nil, err
	}
	loaded.Store(path, router)
	return router, nil
}

func checked(t testing.TB, router routers.Router, handler http.Handler) http.HandlerFunc {
	// Keys are the handler's to check, and it must see the request as it was sent.
	options := &openapi3filter.Options{AuthenticationFunc: openapi3filter.NoopAuthenticationFunc, SkipSettingDefaults: true}
	return func(w http.ResponseWriter, r *http.Request) {
		route, params, err := router.FindRoute(r)
		request := &openapi3filter.RequestValidationInput{Request: r, PathParams: params, Route: route, Options: options}
		if err == nil {
			err = errors.Join(openapi3filter.ValidateRequest(r.Context(), request), undeclared(r, route))
		}
		if err != nil {
			t.Errorf("%s %s breaks the API: %.2000v", r.Method, r.URL, err)
			http.Error(w, "not in the API", http.StatusBadRequest)
			return
		}
		reply := httptest.NewRecorder()
		handler.ServeHTTP(reply, r)
		if reply.Code/100 == 2 {
			response := &openapi3filter.ResponseValidationInput{
				RequestValidationInput: request, Status: reply.Code, Header: reply.Header(),
				Options: &openapi3filter.Options{IncludeResponseStatus: true},
			}
			if err := openapi3filter.ValidateResponse(r.Context(), response.SetBodyBytes(reply.Body.Bytes())); err != nil {
				t.Errorf("the reply to %s %s breaks the API: %.2000v", r.Method, r.URL, err)
			}
		}
		maps.Copy(w.Header(), reply.Header())
		w.WriteHeader(reply.Code)
		_, _ = reply.Body.WriteTo(w)
	}
}

// undeclared finds a query parameter that the operation lacks, which the validator lets by.
func undeclared(r *http.Request, route *routers.Route) error {
	for name := range r.URL.Query() {
		if route.Operation.Parameters.GetByInAndName("query", name) == nil && route.PathItem.Parameters.GetByInAndName("query", name) == nil {
			return errors.New("unknown query parameter " + name)
		}
	}
	return nil
}
