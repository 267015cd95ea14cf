package klaviyotest

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	rest "example.com/lifecycle/pkg/klaviyo"
)

const serveArgument = "serve-klaviyo-mcp"

// Any test binary that imports this package can be the MCP server, with no TestMain.
func init() {
	if len(os.Args) > 2 && os.Args[1] == serveArgument {
		if err := serve(os.Args[2], os.Args[3:]); err != nil {
			fmt.Fprintln(os.Stderr, err)
		}
		os.Exit(0)
	}
}

type filter struct {
	Field    string `json:"field"`
	Operator string `json:"operator"`
	Value    string `json:"value"`
}

type toolArguments struct {
	ProfileID     string   `json:"profile_id"`
	Fields        []string `json:"fields"`
	EventFields   []string `json:"events_fields"`
	CatalogFields []string `json:"catalog_item_fields"`
	Filters       []filter `json:"filters"`
	Sort          string   `json:"sort"`
	PageCursor    string   `json:"page_cursor"`
}

// tool follows a read tool of klaviyo-mcp-server 0.4.1.
type tool struct {
	name, path, kind string
	// required is the argument that the tool needs beside "model".
	required string
	optional []string
}

var tools = []tool{
	{"get_profile", "/api/profiles/", "profile", "profile_id", nil},
	{"get_profiles", "/api/profiles", "profile", "fields", []string{"filters", "sort", "page_cursor"}},
	{"get_metrics", "/api/metrics", "metric", "fields", []string{"page_cursor"}},
	{"get_events", "/api/events", "event", "events_fields", []string{"filters", "sort", "page_cursor"}},
	{"get_catalog_items", "/api/catalog-items", "catalog-item", "catalog_item_fields", []string{"filters", "sort", "page_cursor"}},
}

func serve(base string, quirks []string) error {
	ctx := context.Background()
	if _, err := request(ctx, http.MethodPost, base+"/environ", strings.Join(os.Environ(), "\n")); err != nil {
		return err
	}
	server := mcp.NewServer(&mcp.Implementation{Name: "klaviyotest", Version: "0.4.1"}, nil)
	var calls atomic.Int64
	for _, t := range tools {
		properties := object{"model": object{"enum": []string{"claude", "gpt", "gemini", "other"}}, t.required: object{}}
		for _, name := range t.optional {
			properties[name] = object{}
		}
		mcp.AddTool(server, &mcp.Tool{
			Name: "klaviyo_" + t.name, Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true},
			InputSchema: object{"type": "object", "properties": properties, "required": []string{"model", t.required}, "additionalProperties": false},
		}, func(ctx context.Context, _ *mcp.CallToolRequest, args toolArguments) (*mcp.CallToolResult, any, error) {
			if calls.Add(1) > 4 && slices.Contains(quirks, "mortal") {
				os.Exit(1)
			}
			if slices.Contains(quirks, "unfiltered") {
				args.Filters = nil
			}
			reply, err := t.call(ctx, base, args)
			return nil, reply, err
		})
	}
	if os.Getenv("READ_ONLY") != "true" || slices.Contains(quirks, "writable") {
		server.AddTool(&mcp.Tool{Name: "klaviyo_create_event", InputSchema: object{"type": "object"}, Annotations: &mcp.ToolAnnotations{}}, nil)
	}
	return server.Run(ctx, &mcp.StdioTransport{})
}

func (t tool) call(ctx context.Context, base string, args toolArguments) (object, error) {
	var filters []string
	for _, f := range args.Filters {
		filters = append(filters, fmt.Sprintf("%s(%s,%q)", f.Operator, f.Field, f.Value))
	}
	next, err := url.Parse(args.PageCursor)
	if err != nil {
		return nil, err
	}
	query := url.Values{}
	for name, value := range map[string]string{
		"fields[" + t.kind + "]": strings.Join(slices.Concat(args.Fields, args.EventFields, args.CatalogFields), ","),
		"filter":                 strings.Join(filters, ","),
		"sort":                   args.Sort,
		"page[cursor]":           next.Query().Get("page[cursor]"),
		"include":                map[string]string{"catalog-item": "variants"}[t.kind],
	} {
		if value != "" {
			query.Set(name, value)
		}
	}
	reply, err := request(ctx, http.MethodGet, base+t.path+args.ProfileID+"?"+query.Encode(), "")
	// The real server strips these from all but events.
	if items, isList := reply["data"].([]any); isList && t.kind != "event" {
		for _, item := range items {
			delete(item.(object), "relationships")
			delete(item.(object), "links")
		}
	}
	return reply, err
}

func request(ctx context.Context, method, address, body string) (reply object, err error) {
	r, err := http.NewRequestWithContext(ctx, method, address, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	r.Header.Set("Authorization", "Klaviyo-API-Key "+os.Getenv("PRIVATE_API_KEY"))
	r.Header.Set("Revision", rest.Revision)
	response, err := http.DefaultClient.Do(r)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("error calling tool: (%d)\nReason: %s\nHeaders: %v", response.StatusCode, response.Status, r.Header)
	}
	decoder := json.NewDecoder(response.Body)
	decoder.UseNumber()
	_ = decoder.Decode(&reply) // /environ has no body
	return reply, nil
}
