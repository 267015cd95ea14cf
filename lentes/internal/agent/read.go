package agent

import (
	"context"
	"strings"
	"time"

	"example.com/lifecycle/lentes/internal/shop"
)

const (
	maxOrders  = 10
	maxResults = 5
)

// Profile is the result of get_profile. It leaves out the shopper's e-mail,
// phone and address, which no tool needs.
type Profile struct {
	Name string `json:"name,omitempty"`
	Tier string `json:"tier,omitempty"`
	// CouponPercents are the discounts that the tier allows, smallest first.
	CouponPercents []int `json:"coupon_percents"`
}

// Orders is the result of get_orders.
type Orders struct {
	Today  string       `json:"today"`
	Orders []shop.Order `json:"orders"`
	// Older counts the orders left out, which can be read by number.
	Older int `json:"older,omitempty"`
}

// Products is the result of search_catalog.
type Products struct {
	Products []shop.Product `json:"products"`
}

type ordersArgs struct {
	Order string `json:"order"`
}

type searchArgs struct {
	Query string `json:"query"`
}

func (s *Session) profile(context.Context, struct{}) (Profile, error) {
	return Profile{Name: s.conv.Shopper.Name, Tier: s.conv.Shopper.Tier, CouponPercents: s.allowedPercents()}, nil
}

func (s *Session) orders(ctx context.Context, args ordersArgs) (Orders, error) {
	result := Orders{Today: s.conv.desk.Rules.Day(s.conv.desk.Now()).Format(time.DateOnly)}
	if args.Order != "" {
		order, err := s.order(ctx, args.Order)
		result.Orders = []shop.Order{s.inShopZone(order)}
		return result, err
	}
	account, err := s.shopperAccount(ctx)
	result.Orders = []shop.Order{}
	for _, o := range account.Orders[:min(len(account.Orders), maxOrders)] {
		result.Orders = append(result.Orders, s.inShopZone(o))
	}
	result.Older = len(account.Orders) - len(result.Orders)
	return result, err
}

// inShopZone makes an order's dates read as the days that the guards count.
func (s *Session) inShopZone(o shop.Order) shop.Order {
	if zone := s.conv.desk.Rules.Zone; zone != nil {
		o.PlacedAt, o.DeliveredAt = o.PlacedAt.In(zone), o.DeliveredAt.In(zone)
	}
	return o
}

// order answers alike for another shopper's order and for one that never existed.
func (s *Session) order(ctx context.Context, number string) (shop.Order, error) {
	account, err := s.shopperAccount(ctx)
	if err != nil {
		return shop.Order{}, err
	}
	order, ok := account.Order(number)
	if !ok {
		return order, refuse(NotFound, "This shopper has no order %q.", number)
	}
	return order, nil
}

// countSearch spends one of the turn's searches, of either kind.
func (s *Session) countSearch(args searchArgs) error {
	limit := s.conv.desk.Rules.SearchesPerTurn
	if strings.TrimSpace(args.Query) == "" {
		return refuse(BadArguments, "The query is empty.")
	}
	if s.searches >= limit {
		return refuse(SearchLimit, "A turn has at most %d searches. Answer with what you have, or hand over.", limit).at(limit)
	}
	s.searches++
	return nil
}

func (s *Session) searchKnowledge(ctx context.Context, args searchArgs) (Found, error) {
	if err := s.countSearch(args); err != nil {
		return Found{}, err
	}
	found, err := s.conv.desk.Search(ctx, args.Query, maxResults)
	if found.Passages == nil {
		found.Passages = []Passage{}
	}
	return found, err
}

func (s *Session) searchCatalog(ctx context.Context, args searchArgs) (Products, error) {
	if err := s.countSearch(args); err != nil {
		return Products{}, err
	}
	catalog, err := s.conv.desk.Shop.Catalog(ctx)
	return Products{indexOf(catalog).best(args.Query)}, err
}
