package klaviyo

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"example.com/lifecycle/lentes/internal/shop"
)

// maxOrders bounds the events read of each metric, newest first.
const maxOrders = 1000

type event struct {
	Time       time.Time  `json:"datetime"`
	Properties properties `json:"event_properties"`
}

// The paths below give a custom shop's name for a value, and then Shopify's.
var (
	// numberPaths are what a shopper calls the order.
	numberPaths = []string{"OrderId", "Order ID", "order_id", "$extra.name", "$extra.order_number", "$event_id"}
	// keyPaths tie a later event to its order. A shipment's own $event_id does not.
	keyPaths = []string{"OrderId", "Order ID", "order_id", "$extra.order_id", "$extra.id", "$extra.name", "$event_id"}
)

// orders rebuilds a profile's orders from its events.
func (s *Shop) orders(ctx context.Context, profileID string) ([]shop.Order, error) {
	events := make([][]event, len(s.metrics))
	group, groupCtx := errgroup.WithContext(ctx)
	for i, m := range s.metrics {
		group.Go(func() (err error) {
			events[i], err = s.events(groupCtx, profileID, m.id)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	orders := s.replay(events)
	slices.SortStableFunc(orders, func(a, b shop.Order) int { return b.PlacedAt.Compare(a.PlacedAt) })
	return orders, s.completeFromCatalog(ctx, orders)
}

// replay applies each metric's events, oldest first. A later event may know its
// order by any of the ids that it was placed with.
func (s *Shop) replay(events [][]event) (orders []shop.Order) {
	byKey, byAlias := map[string]int{}, map[string]int{}
	for i, m := range s.metrics {
		for _, e := range slices.Backward(events[i]) {
			key := orderKey(e.Properties.text(keyPaths...))
			at, known := byKey[key]
			if !known && m.status != shop.Placed {
				at, known = byAlias[key]
			}
			switch {
			case key == "":
			case known:
				s.advance(&orders[at], m.status, e)
			case m.status == shop.Placed:
				o := s.placed(e)
				byKey[key], byKey[orderKey(o.Number)] = len(orders), len(orders)
				for _, path := range keyPaths {
					byAlias[orderKey(e.Properties.text(path))] = len(orders)
				}
				orders = append(orders, o)
			}
		}
	}
	return orders
}

func orderKey(id string) string { return strings.ToLower(strings.TrimLeft(id, "#")) }

func (s *Shop) events(ctx context.Context, profileID, metricID string) ([]event, error) {
	page, err := list[event](ctx, s.server, getEvents, arguments{
		EventFields: []string{"datetime", "event_properties"}, Sort: "-datetime",
		Filters: []filter{{"profile_id", "equals", profileID}, {"metric_id", "equals", metricID}},
	}, maxOrders)
	var events []event
	for _, e := range page.Data {
		// Unfiltered, the tool returns everyone's events.
		if owner := related(e, "profile"); owner != "" && owner != profileID {
			return nil, fmt.Errorf("%s ignored its filter and returned another profile's events", getEvents)
		}
		events = append(events, e.Attributes)
	}
	return events, err
}

// placed copies named fields only: an event also holds addresses and notes.
func (s *Shop) placed(e event) shop.Order {
	p := e.Properties
	o := shop.Order{
		Number: p.text(numberPaths...), Status: shop.Placed, PlacedAt: e.Time, Items: []shop.Item{},
		Total: p.number("$value", "$extra.total_price"), Currency: p.text("$value_currency", "$currency_code", "Currency", "$extra.currency"),
		DeliveryUntracked: s.settings.Fields.Delivery.Metric == "",
	}
	lines := append(objects(p.at("Items")), objects(p.at("$extra.line_items"))...)
	if len(lines) == 0 {
		for _, name := range append(texts(p.at("Items")), texts(p.at("ItemNames"))...) {
			lines = append(lines, properties{"name": name})
		}
	}
	for i, line := range lines {
		item := shop.Item{
			SKU:       cmp.Or(line.text("SKU", "variant_id", "ProductID", "product_id"), "item-"+strconv.Itoa(i+1)),
			ProductID: line.text("ProductID", "product_id"), Name: line.text("ProductName", "title", "name"),
			Variant: line.text("VariantName", "variant_title"), Quantity: max(1, int(line.number("Quantity"))),
			Price: line.number("ItemPrice", "price"), FinalSale: line.marked(s.settings.Fields.FinalSale),
		}
		if at := slices.IndexFunc(o.Items, func(it shop.Item) bool { return it.SKU == item.SKU }); at < 0 {
			o.Items = append(o.Items, item)
		} else if o.Items[at].Quantity += item.Quantity; item.FinalSale == nil || *item.FinalSale {
			o.Items[at].FinalSale = item.FinalSale // of two lines with one SKU, the stricter rules
		}
	}
	return o
}

// advance applies a later event. Events come by metric, so the order's status
// only moves forward.
func (s *Shop) advance(o *shop.Order, status shop.Status, e event) {
	if status == shop.Refunded {
		amount := e.Properties.number("$value")
		partial := e.Properties.text("$extra.financial_status") == "partially_refunded" || amount > 0 && amount < o.Total
		if o.PartlyRefunded = partial && o.Status != shop.Refunded; partial {
			return
		}
	}
	o.Status = status
	o.Tracking = cmp.Or(e.Properties.text("TrackingNumber", "$extra.tracking_number", "$extra.fulfillments.tracking_number"), o.Tracking)
	if status == shop.Delivered && o.DeliveredAt.IsZero() {
		o.DeliveredAt = e.Time
		if path := s.settings.Fields.Delivery.Property; path != "" {
			o.DeliveredAt = e.Properties.date(path, s.settings.Rules.Zone)
		}
	}
	// A carrier's event can be lost, so its absence does not prove "on its way".
	if status == shop.Shipped || status == shop.Delivered {
		o.DeliveryUntracked = o.DeliveredAt.IsZero()
	}
}

// completeFromCatalog gives an item whose line has no final-sale mark that of
// its product.
func (s *Shop) completeFromCatalog(ctx context.Context, orders []shop.Order) error {
	if s.settings.Catalog == nil && s.settings.Fields.FinalSale.Property == "" {
		return nil
	}
	for _, o := range orders {
		for i, item := range o.Items {
			if item.FinalSale != nil {
				continue
			}
			catalog, err := s.Catalog(ctx)
			if err != nil {
				return err
			}
			product, _ := shop.ProductOf(catalog, item)
			o.Items[i].FinalSale = product.FinalSale
		}
	}
	return nil
}
