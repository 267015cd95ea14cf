package apitest_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"example.com/lifecycle/pkg/apitest"
	"example.com/lifecycle/pkg/testenv"
)

type complaints struct {
	testing.TB
	said chan string
}

func (c complaints) Errorf(format string, args ...any) { c.said <- fmt.Sprintf(format, args...) }

func TestServeComplains(t *testing.T) {
	testenv.Shared(t, "apis/"+apitest.Braintrust)
	spy := complaints{t, make(chan string, 1)}
	server := apitest.Serve(spy, apitest.Braintrust, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, `{}`)
	}))
	for _, c := range []struct{ path, body, want string }{
		{"/v1/nowhere", `{}`, "no matching operation"},
		{"/v1/project", `{}`, `"name" is missing`},
		{"/v1/project?x=1", `{"name":"a"}`, "unknown query parameter x"},
		{"/v1/project", `{"name":"a"}`, "the reply to"},
	} {
		response, err := http.Post(server.URL+c.path, "application/json", strings.NewReader(c.body))
		if err != nil {
			t.Fatal(err)
		}
		response.Body.Close()
		if len(spy.said) == 0 {
			t.Errorf("%s %s passed", c.path, c.body)
		} else if got := <-spy.said; !strings.Contains(got, c.want) {
			t.Errorf("%s %s: got %s, want %q", c.path, c.body, got, c.want)
		}
	}
}
