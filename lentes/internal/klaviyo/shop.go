package klaviyo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"example.com/lifecycle/lentes/internal/shop"
	rest "example.com/lifecycle/pkg/klaviyo"
	"example.com/lifecycle/pkg/suggest"
)

// pinnedServer is the release whose source this package was written against.
const pinnedServer = "klaviyo-mcp-server@0.4.1"

// Config says how to read an account. It has no place for the write key.
type Config struct {
	ReadKey string
	// Command starts the MCP server; empty means the pinned release, by uvx.
	Command []string
	// Environ is the environment, of which the server gets a small part.
	Environ []string
	// Backoff is half the first wait between attempts; default 0.5 s.
	Backoff time.Duration
}

// Shop reads a Klaviyo account.
type Shop struct {
	server   *server
	settings shop.Settings
	// metrics are those that tell an order's story, in the order that it is told.
	metrics []orderMetric

	mu          sync.Mutex
	catalog     []shop.Product
	catalogRead time.Time
}

type orderMetric struct {
	id     string
	status shop.Status
}

// Open starts the MCP server and finds the account's order metrics.
func Open(ctx context.Context, config Config, settings shop.Settings) (*Shop, error) {
	if config.ReadKey = strings.TrimSpace(config.ReadKey); config.ReadKey == "" {
		return nil, errors.New("KLAVIYO_API_KEY is not set; create a read-only private key in Klaviyo, under Settings > API keys")
	}
	if len(config.Command) == 0 {
		config.Command = []string{"uvx", pinnedServer}
	}
	config.Backoff = cmp.Or(config.Backoff, 500*time.Millisecond)
	s := &Shop{server: &server{config: config}, settings: settings}
	if err := s.findMetrics(ctx); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// Close stops the MCP server.
func (s *Shop) Close() { s.server.close(nil) }

// findMetrics matches by name, which events cannot be filtered by. Each
// integration has a metric of its own under the same name.
func (s *Shop) findMetrics(ctx context.Context) error {
	all, err := list[struct{ Name string }](ctx, s.server, getMetrics, arguments{Fields: []string{"name"}}, math.MaxInt)
	if err != nil {
		return err
	}
	for _, wanted := range []struct {
		name     string
		status   shop.Status
		required bool
	}{
		{"Placed Order", shop.Placed, true},
		{"Fulfilled Order", shop.Shipped, false},
		{s.settings.Fields.Delivery.Metric, shop.Delivered, s.settings.Fields.Delivery.Metric != ""},
		{"Canceled Order", shop.Cancelled, false},
		{"Cancelled Order", shop.Cancelled, false},
		{"Refunded Order", shop.Refunded, false},
	} {
		var names []string
		before := len(s.metrics)
		for _, m := range all.Data {
			names = append(names, m.Attributes.Name)
			if wanted.name != "" && strings.EqualFold(m.Attributes.Name, wanted.name) {
				s.metrics = append(s.metrics, orderMetric{m.ID, wanted.status})
			}
		}
		if wanted.required && len(s.metrics) == before {
			return fmt.Errorf("the Klaviyo account has no metric %q%s", wanted.name, suggest.Hint(wanted.name, names))
		}
	}
	return nil
}

type profile struct {
	Email     string `json:"email"`
	Phone     string `json:"phone_number"`
	FirstName string `json:"first_name"`
	LastName  string `json:"last_name"`
	Locale    string `json:"locale"`
	Location  struct {
		Address1, Address2, City, Zip string
	} `json:"location"`
	Properties properties `json:"properties"`
}

// Account implements shop.Shop, for a profile id or an e-mail address.
func (s *Shop) Account(ctx context.Context, shopperID string) (shop.Account, error) {
	id, err := s.profileID(ctx, shopperID)
	var reply struct{ Data rest.Resource[profile] }
	if err == nil {
		err = s.server.call(ctx, getProfile, arguments{ProfileID: id}, &reply)
	}
	if errors.Is(err, rest.ErrNotFound) || err == nil && reply.Data.ID == "" {
		return shop.Account{}, fmt.Errorf("%w in Klaviyo: %q", shop.ErrNoShopper, shopperID)
	} else if err != nil {
		return shop.Account{}, err
	}
	p := reply.Data.Attributes
	orders, err := s.orders(ctx, reply.Data.ID)
	return shop.Account{Orders: orders, Shopper: shop.Shopper{
		ID: reply.Data.ID, Email: p.Email, Phone: p.Phone, Locale: p.Locale,
		Name:    joined(" ", p.FirstName, p.LastName),
		Address: joined(", ", p.Location.Address1, p.Location.Address2, p.Location.City, p.Location.Zip),
		Tier:    p.Properties.text(s.settings.Fields.Tier.Property),
	}}, err
}

func (s *Shop) profileID(ctx context.Context, idOrEmail string) (string, error) {
	if strings.Contains(idOrEmail, "@") {
		found, err := list[struct{}](ctx, s.server, getProfiles, arguments{
			Fields: []string{"created"}, Filters: []filter{{"email", "equals", strings.ToLower(idOrEmail)}},
		}, 1)
		if err != nil || len(found.Data) == 0 {
			return "", cmp.Or(err, rest.ErrNotFound)
		}
		return found.Data[0].ID, nil
	}
	// The server puts the id into a URL's path.
	if idOrEmail == "" || strings.ContainsFunc(idOrEmail, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		return "", rest.ErrNotFound
	}
	return idOrEmail, nil
}

// ShopperIDs implements shop.Shop. It lists the latest buyers, since most
// profiles of an account have never ordered.
func (s *Shop) ShopperIDs(ctx context.Context, limit int) ([]string, error) {
	const ordersPerShopper = 3
	var ids []string
	for _, m := range s.metrics {
		if m.status != shop.Placed {
			continue
		}
		page, err := list[struct{}](ctx, s.server, getEvents, arguments{
			EventFields: []string{"datetime"}, Sort: "-datetime", Filters: []filter{{"metric_id", "equals", m.id}},
		}, min(limit, maxOrders)*ordersPerShopper)
		if err != nil {
			return nil, err
		}
		for _, e := range page.Data {
			if id := related(e, "profile"); id != "" && !slices.Contains(ids, id) && len(ids) < limit {
				ids = append(ids, id)
			}
		}
	}
	return ids, nil
}

func joined(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(p string) bool { return p == "" }), separator)
}
