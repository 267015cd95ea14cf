package klaviyo

import (
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"net/http"
	"net/url"
	"strings"
)

// Resource is the JSON:API envelope around attributes of type A.
type Resource[A any] struct {
	Type          string                     `json:"type"`
	ID            string                     `json:"id,omitempty"`
	Attributes    A                          `json:"attributes"`
	Relationships map[string]json.RawMessage `json:"relationships,omitempty"`
}

// Page is one reply of a list endpoint, whose items are of type T.
type Page[T any] struct {
	Data     []T                         `json:"data"`
	Included []Resource[json.RawMessage] `json:"included"`
	Links    struct {
		Next string `json:"next"`
	} `json:"links"`
}

// Pages yields the pages of a list, and ends after the first error.
//
// A reply names its next page by a whole URL. Only the query is taken from it,
// so no reply can send the key to another host.
func Pages[T any](ctx context.Context, c *Client, path string, query url.Values) iter.Seq2[*Page[T], error] {
	return func(yield func(*Page[T], error) bool) {
		seen := map[string]bool{}
		for cursor := encode(query); !seen[cursor]; {
			seen[cursor] = true
			page := new(Page[T])
			if err := c.call(ctx, http.MethodGet, path, cursor, nil, page); err != nil {
				yield(nil, err)
				return
			}
			if !yield(page, nil) || page.Links.Next == "" {
				return
			}
			_, cursor, _ = strings.Cut(page.Links.Next, "?")
		}
		yield(nil, fmt.Errorf("GET %s: Klaviyo's pages go round in a circle", path))
	}
}

// All returns the items of every page of a list.
func All[T any](ctx context.Context, c *Client, path string, query url.Values) ([]T, error) {
	var items []T
	for page, err := range Pages[T](ctx, c, path, query) {
		if err != nil {
			return nil, err
		}
		items = append(items, page.Data...)
	}
	return items, nil
}

// Equals writes the filter that field is value, which stays text whatever it
// holds. Join filters with a comma to require them all.
func Equals(field, value string) string {
	return "equals(" + field + `,"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(value) + `")`
}
