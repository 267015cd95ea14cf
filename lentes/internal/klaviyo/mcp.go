// Package klaviyo is a real shop: it reads through Klaviyo's MCP server, and
// writes events and coupon codes by REST with a key of their own.
package klaviyo

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/lifecycle/pkg/httpcall"
	rest "example.com/lifecycle/pkg/klaviyo"
)

// The tools of klaviyo-mcp-server that the shop uses.
const (
	getProfile  = "klaviyo_get_profile"
	getProfiles = "klaviyo_get_profiles"
	getMetrics  = "klaviyo_get_metrics"
	getEvents   = "klaviyo_get_events"
	getCatalog  = "klaviyo_get_catalog_items"
)

const (
	// protocol predates the discovery probe, which older servers do not expect.
	protocol     = "2025-06-18"
	startTimeout = 2 * time.Minute // uvx downloads the server on first use
	callTimeout  = time.Minute
	attempts     = 4
)

// inherited are the variables, by prefix, that a child needs in order to run
// and reach the network. No key of ours is among them.
var inherited = []string{
	"PATH=", "HOME=", "USER=", "LANG=", "LC_", "TMPDIR=", "TEMP=", "TMP=", "XDG_", "UV_", "SSL_CERT_", "REQUESTS_CA_BUNDLE=",
	"HTTP_PROXY=", "HTTPS_PROXY=", "NO_PROXY=", "SYSTEMROOT=", "USERPROFILE=", "APPDATA=", "LOCALAPPDATA=", "PATHEXT=",
}

// server is the MCP subprocess, started again if it dies.
type server struct {
	config Config

	mu      sync.Mutex
	session *mcp.ClientSession
}

type filter struct {
	Field    string `json:"field"`
	Operator string `json:"operator"`
	Value    string `json:"value"`
}

// arguments are those of every tool; each takes a few.
type arguments struct {
	Model         string   `json:"model"`
	ProfileID     string   `json:"profile_id,omitempty"`
	Fields        []string `json:"fields,omitempty"`
	EventFields   []string `json:"events_fields,omitempty"`
	CatalogFields []string `json:"catalog_item_fields,omitempty"`
	Filters       []filter `json:"filters,omitempty"`
	Sort          string   `json:"sort,omitempty"`
	PageCursor    string   `json:"page_cursor,omitempty"`
}

func (s *server) connect(ctx context.Context) (*mcp.ClientSession, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.session != nil {
		return s.session, nil
	}
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	cmd := exec.Command(s.config.Command[0], s.config.Command[1:]...) //nolint:noctx // it outlives the call that starts it
	cmd.Env = append(slices.DeleteFunc(slices.Clone(s.config.Environ), func(pair string) bool {
		return !slices.ContainsFunc(inherited, func(prefix string) bool { return strings.HasPrefix(strings.ToUpper(pair), prefix) })
	}), "PRIVATE_API_KEY="+s.config.ReadKey, "READ_ONLY=true", "ALLOW_USER_GENERATED_CONTENT=true")

	client := mcp.NewClient(&mcp.Implementation{Name: "lentes", Version: "1"}, nil)
	session, err := client.Connect(ctx, &mcp.CommandTransport{Command: cmd}, &mcp.ClientSessionOptions{ProtocolVersion: protocol})
	if err != nil {
		return nil, fmt.Errorf("the Klaviyo MCP server did not start: %w; run %q yourself to see why, or set mcp_command", err, strings.Join(s.config.Command, " "))
	}
	if err := checkTools(ctx, session); err != nil {
		return nil, errors.Join(err, session.Close())
	}
	s.session = session
	return session, nil
}

// checkTools refuses a server that ignored READ_ONLY or lacks a tool.
func checkTools(ctx context.Context, session *mcp.ClientSession) error {
	missing := []string{getProfile, getProfiles, getMetrics, getEvents, getCatalog}
	for tool, err := range session.Tools(ctx, nil) {
		if err != nil {
			return fmt.Errorf("list the MCP server's tools: %w", err)
		}
		readOnly := strings.HasPrefix(tool.Name, "klaviyo_get_") // annotations are optional in MCP
		if tool.Annotations != nil {
			readOnly = tool.Annotations.ReadOnlyHint
		}
		if !readOnly {
			return fmt.Errorf("the MCP server offers %s, which may write, although it was started with READ_ONLY=true", tool.Name)
		}
		missing = slices.DeleteFunc(missing, func(name string) bool { return name == tool.Name })
	}
	if len(missing) > 0 {
		return fmt.Errorf("the MCP server lacks %s; lentes is written for %s", strings.Join(missing, ", "), pinnedServer)
	}
	return nil
}

// close ends a session, so that the next call starts another. A nil session is
// whichever is running.
func (s *server) close(session *mcp.ClientSession) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.session != nil && (session == nil || session == s.session) {
		_ = s.session.Close() // it only reads, so how it exits does not matter
		s.session = nil
	}
}

// call runs a tool, and tries again after a rate limit, an outage or a crash.
func (s *server) call(ctx context.Context, tool string, args arguments, reply any) error {
	args.Model = "other" // required by every tool, for the server's User-Agent
	for attempt := 1; ; attempt++ {
		text, err := s.callOnce(ctx, tool, args)
		if err == nil {
			decoder := json.NewDecoder(strings.NewReader(text))
			decoder.UseNumber() // Shopify's ids do not fit a float
			return decoder.Decode(reply)
		}
		if !errors.Is(err, rest.ErrUnavailable) || attempt == attempts {
			return err
		}
		if err := httpcall.Wait(ctx, s.config.Backoff<<attempt); err != nil {
			return err
		}
	}
}

func (s *server) callOnce(ctx context.Context, tool string, args arguments) (string, error) {
	session, err := s.connect(ctx)
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: args})
	if errors.Is(err, mcp.ErrConnectionClosed) || errors.Is(err, io.EOF) || errors.Is(err, syscall.EPIPE) {
		s.close(session)
		return "", &rest.Error{Kind: rest.ErrUnavailable, Request: tool, Detail: "the MCP server stopped"}
	} else if err != nil {
		return "", fmt.Errorf("%s: %w", tool, err)
	}
	var text strings.Builder
	for _, content := range result.Content {
		if t, ok := content.(*mcp.TextContent); ok {
			text.WriteString(t.Text)
		}
	}
	if result.IsError {
		return "", s.failure(tool, text.String())
	}
	return text.String(), nil
}

// failure reads the status that the server's SDK puts in brackets on the first
// line of an error. The other lines hold headers and bodies, and are dropped.
func (s *server) failure(tool, text string) error {
	text, _, _ = strings.Cut(text, "\n")
	failure := &rest.Error{Kind: rest.ErrRejected, Request: tool, Detail: strings.ReplaceAll(text, s.config.ReadKey, "[key]")}
	switch {
	case strings.Contains(text, "(404)"):
		failure.Kind = rest.ErrNotFound
	case strings.Contains(text, "(401)"), strings.Contains(text, "(403)"):
		failure.Kind = rest.ErrAuth
	case strings.Contains(text, "(429)"), strings.Contains(text, "(50"):
		failure.Kind = rest.ErrUnavailable
	}
	return failure
}

// list reads the pages of a list tool, until it has limit items.
func list[A any](ctx context.Context, s *server, tool string, args arguments, limit int) (all rest.Page[rest.Resource[A]], err error) {
	for seen := map[string]bool{}; !seen[args.PageCursor]; {
		seen[args.PageCursor] = true
		var page rest.Page[rest.Resource[A]]
		if err := s.call(ctx, tool, args, &page); err != nil {
			return all, err
		}
		all.Data, all.Included = append(all.Data, page.Data...), append(all.Included, page.Included...)
		if args.PageCursor = page.Links.Next; args.PageCursor == "" || len(all.Data) >= limit {
			all.Data = all.Data[:min(len(all.Data), limit)]
			return all, nil
		}
	}
	return all, fmt.Errorf("%s: the pages go round in a circle", tool)
}

// related returns the id that a to-one relationship points at, if it says.
func related[A any](r rest.Resource[A], name string) string {
	var relationship struct{ Data struct{ ID string } }
	_ = json.Unmarshal(r.Relationships[name], &relationship) // absent is ""
	return relationship.Data.ID
}
