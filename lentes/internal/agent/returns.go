package agent

import (
	"cmp"
	"context"
	"slices"

	"example.com/lifecycle/lentes/internal/shop"
)

type returnArgs struct {
	Order    string `json:"order"`
	SKU      string `json:"sku"`
	Quantity int    `json:"quantity"`
	Reason   string `json:"reason"`
}

type exchangeArgs struct {
	returnArgs
	NewSKU string `json:"new_sku"`
}

func (s *Session) startReturn(ctx context.Context, args returnArgs) (Receipt, error) {
	w, item, err := s.returnable(ctx, args)
	if err != nil {
		return Receipt{}, err
	}
	w.Kind = shop.ReturnWrite
	return s.sendBack(ctx, w, item)
}

func (s *Session) startExchange(ctx context.Context, args exchangeArgs) (Receipt, error) {
	w, item, err := s.returnable(ctx, args.returnArgs)
	if err != nil {
		return Receipt{}, err
	}
	w.Kind = shop.ExchangeWrite
	if w.NewSKU, err = s.replacement(ctx, item, args.NewSKU); err != nil {
		return Receipt{}, err
	}
	return s.sendBack(ctx, w, item)
}

// returnable applies the guards that returns and exchanges share. A known
// reason to refuse comes before a missing value, which costs a person's time.
func (s *Session) returnable(ctx context.Context, args returnArgs) (shop.Write, shop.Item, error) {
	order, err := s.order(ctx, args.Order)
	if err != nil {
		return shop.Write{}, shop.Item{}, err
	}
	item, found := order.Item(args.SKU)
	window := s.conv.desk.Rules.ReturnWindowDays
	days := s.conv.desk.Rules.DaysBetween(order.DeliveredAt, s.conv.desk.Now())
	delivered := !order.DeliveredAt.IsZero()
	switch {
	case !found:
		err = refuse(NotFound, "Order %s has no item with the SKU %q.", order.Number, args.SKU)
	case args.Quantity < 0 || args.Quantity > item.Quantity:
		err = refuse(BadArguments, "The order has %d of this item.", item.Quantity)
	case item.FinalSale != nil && *item.FinalSale:
		err = refuse(FinalSale, "%s is a final-sale item: it has no return or exchange.", item.Name)
	case order.Status == shop.Cancelled || order.Status == shop.Refunded:
		err = refuse(OrderClosed, "Order %s was %s.", order.Number, order.Status)
	case delivered && days > window:
		err = refuse(ReturnWindow, "Order %s was delivered %d days ago; the limit is %d.", order.Number, days, window).at(window)
	case !delivered && (order.DeliveryUntracked || order.Status == shop.Delivered):
		err = s.lacking(ctx, "the delivery date of order "+order.Number)
	case !delivered || days < 0:
		err = refuse(NotDelivered, "Order %s has not been delivered.", order.Number)
	case order.PartlyRefunded:
		err = s.lacking(ctx, "which items of order "+order.Number+" were already refunded")
	case item.FinalSale == nil:
		err = s.lacking(ctx, "whether "+item.SKU+" of order "+order.Number+" is a final-sale item")
	}
	return shop.Write{Order: order.Number, SKU: item.SKU, Quantity: cmp.Or(args.Quantity, item.Quantity), Reason: args.Reason}, item, err
}

// replacement allows only another variant of the same product, since no tool
// can charge a difference in price.
func (s *Session) replacement(ctx context.Context, item shop.Item, sku string) (string, error) {
	catalog, err := s.conv.desk.Shop.Catalog(ctx)
	if err != nil {
		return "", err
	}
	bought, _ := shop.ProductOf(catalog, item)
	product, variant, found := shop.FindVariant(catalog, sku)
	switch {
	case len(bought.Variants) == 0:
		return "", s.lacking(ctx, "the sizes and stock of "+item.SKU)
	case sku == "":
		return "", refuse(NeedsVariant, "The item can be exchanged: ask which size or colour the shopper wants.")
	case !found || product.ID != bought.ID:
		return "", refuse(NotFound, "%s has no variant with the SKU %q.", item.Name, sku)
	case variant.InStock == nil:
		return "", s.lacking(ctx, "the stock of "+variant.SKU)
	case !*variant.InStock:
		return "", refuse(OutOfStock, "%s %s is out of stock.", product.Name, variant.Name)
	}
	return variant.SKU, nil
}

// sendBack writes a return or exchange once the shopper has confirmed it. An
// item of an order goes back once.
func (s *Session) sendBack(ctx context.Context, wanted shop.Write, item shop.Item) (Receipt, error) {
	sameLine := func(w shop.Write) bool { return w.Order == wanted.Order && w.SKU == wanted.SKU }
	earlier, err := s.conv.desk.Ledger.Entries(ctx, s.book())
	if err != nil {
		return Receipt{}, err
	}
	if !slices.ContainsFunc(earlier, func(e Entry) bool { return sameLine(e.Write) }) {
		if wanted.Confirmation, err = s.confirmation(Line{wanted.Order, wanted.SKU}, item); err != nil {
			return Receipt{}, err
		}
	}
	receipt, err := s.write(ctx, wanted, sameLine)
	if err == nil && (receipt.Kind != wanted.Kind || receipt.NewSKU != wanted.NewSKU || receipt.Quantity != wanted.Quantity) {
		return Receipt{}, &Refusal{Guard: AlreadyRequested, Existing: &receipt, Detail: "This item already has another request. Only a person can change it."}
	}
	return receipt, err
}
