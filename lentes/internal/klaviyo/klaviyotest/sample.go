package klaviyotest

import (
	"encoding/json"
	"strings"
	"testing"
	"time"
)

// The account's profiles: one from a custom shop, and one from Shopify.
const (
	CustomProfile  = "01CUSTOM"
	ShopifyProfile = "01SHOPIFY"
)

// Personal lists the details of CustomProfile, which are odd so that a search
// for them finds nothing else.
func Personal() []string {
	return []string{"Zzfirst", "Zzlast", "zzmailbox", "5500987650000", "Zzstreet", "Zzcity", "99999-111"}
}

// Settings is a shop.yaml for the account.
func (a *Account) Settings() string {
	command, _ := json.Marshal(a.Command())
	return `source: klaviyo
timezone: America/Sao_Paulo
tier: {property: Loyalty.Tier}
final_sale: {property: Tags, value: final-sale}
delivery: {metric: Delivered Order}
coupon_caps: {gold: 15}
coupons: [{id: VIP10, percent: 10}, {id: VIP15, percent: 15%}]
mcp_command: ` + string(command) + "\n"
}

func sample(t testing.TB) map[string][]object {
	t.Helper()
	all := map[string][]object{}
	// Each of links is a relationship's name, type and id.
	add := func(kind, id, attributes string, links ...[3]string) {
		var decoded object
		decoder := json.NewDecoder(strings.NewReader(attributes))
		decoder.UseNumber()
		if err := decoder.Decode(&decoded); err != nil {
			t.Fatalf("%s %s: %v", kind, id, err)
		}
		r, related := resource(kind, id, decoded), object{}
		for _, link := range links {
			related[link[0]] = object{"data": object{"type": link[1], "id": link[2]}}
			r["relationships"] = related
		}
		all[kind+"s"] = append(all[kind+"s"], r)
	}
	event := func(profile, metric string, daysAgo int, properties string) {
		at := time.Now().AddDate(0, 0, -daysAgo).UTC().Format("2006-01-02T15:04:05+00:00")
		add("event", at, `{"datetime":"`+at+`","event_properties":`+properties+`}`, [3]string{"profile", "profile", profile}, [3]string{"metric", "metric", metric})
	}
	for _, name := range []string{"Viewed Product", "Placed Order", "Fulfilled Order", "Delivered Order", "Cancelled Order", "Refunded Order"} {
		add("metric", name[:4], `{"name":"`+name+`"}`)
	}
	add("metric", "Plac2", `{"name":"Placed Order"}`)
	for _, id := range []string{"WELCOME", "VIP10", "VIP15"} {
		add("coupon", id, `{"external_id":"`+id+`"}`)
	}

	add("profile", CustomProfile, `{"email":"zzmailbox@person.example","phone_number":"+5500987650000","first_name":"Zzfirst","last_name":"Zzlast","locale":"pt-BR",
		"location":{"address1":"Rua Zzstreet, 10","address2":null,"city":"Zzcity","zip":"99999-111"},"properties":{"loyalty":{"tier":"Gold"},"nickname":"Zzfirst"}}`)
	event(CustomProfile, "Plac", 1, `{"OrderId":"A-1004","$value":"39.90","ItemNames":["Meia"]}`)
	event(CustomProfile, "Plac", 5, `{"OrderId":"A-1003","$value":50,"Items":[{"SKU":"MUG-1","ProductName":"Caneca","ItemPrice":50}]}`)
	event(CustomProfile, "Plac", 9, `{"OrderId":"A-1002","$value":260.5,"$value_currency":"BRL",
		"ShippingAddress":{"FirstName":"Zzfirst","Address1":"Rua Zzstreet, 10","Phone":"+5500987650000"},"Items":[
		{"ProductID":"SHIRT","SKU":"SHIRT-M","ProductName":"Camisa","Quantity":2,"ItemPrice":80.25},
		{"ProductID":"MUG","SKU":"MUG-1","ProductName":"Caneca gravada ZZFIRST Zzlast","Quantity":1,"ItemPrice":100,"Tags":["gift","Final Sale"]}]}`)
	event(CustomProfile, "Plac", 60, `{"OrderId":"A-1001","$event_id":"e77","$value":80,"Items":[{"ProductID":"SHIRT","SKU":"SHIRT-G","ProductName":"Camisa","ItemPrice":80}]}`)
	event(CustomProfile, "Fulf", 8, `{"OrderId":"A-1002","TrackingNumber":"BR123"}`)
	event(CustomProfile, "Deli", 6, `{"OrderId":"A-1002"}`)
	event(CustomProfile, "Deli", 55, `{"OrderId":"A-1001","Signed On":"25/03/2026"}`)
	event(CustomProfile, "Refu", 50, `{"$event_id":"e77","$value":15}`)
	event(CustomProfile, "Canc", 4, `{"OrderId":"A-1003"}`)

	add("profile", ShopifyProfile, `{"email":"other@person.example","first_name":null,"properties":{}}`)
	event(ShopifyProfile, "Plac2", 3, `{"$event_id":"9007199254740993","$value":25,"Items":["Hat"],"$extra":{"id":9007199254740993,"name":"#2001","currency":"USD",
		"line_items":[{"sku":"","variant_id":9007199254740995,"product_id":77,"title":"Hat","variant_title":"Blue","quantity":1,"price":"25.00"}]}}`)
	event(ShopifyProfile, "Fulf", 2, `{"$event_id":"55","$extra":{"id":9007199254740993,"fulfillments":[{"tracking_number":"US456"}]}}`)
	event(ShopifyProfile, "Plac2", 30, `{"$value":10,"Items":["Pin"],"$extra":{"id":7,"name":"#2000"}}`)
	event(ShopifyProfile, "Refu", 29, `{"$value":10,"$extra":{"id":7,"financial_status":"partially_refunded"}}`)
	event(ShopifyProfile, "Refu", 28, `{"$value":10,"$extra":{"id":7,"financial_status":"refunded"}}`)

	add("catalog-item", "$custom:::$default:::OLD", `{"external_id":"OLD","title":"Retired","price":1,"published":false}`)
	add("catalog-item", "$custom:::$default:::MUG", `{"external_id":"MUG","title":"Caneca","price":50}`)
	add("catalog-item", "$custom:::$default:::SHIRT", `{"external_id":"SHIRT","title":"Camisa","price":80.25,"published":true,"custom_metadata":{"tags":"new, cotton"}}`)
	for size, stock := range map[string]string{"P": "0", "M": "3", "G": "8"} {
		add("catalog-variant", size, `{"sku":"SHIRT-`+size+`","title":"`+size+`","inventory_quantity":`+stock+`}`, [3]string{"item", "catalog-item", "$custom:::$default:::SHIRT"})
	}
	return all
}
