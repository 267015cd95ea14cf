package klaviyo

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"example.com/lifecycle/lentes/internal/shop"
	"example.com/lifecycle/pkg/yamldoc"
)

// properties are the free-form part of a profile, an event or a product.
type properties map[string]any

// at follows a dotted path, in any letter case. A list stands for its first entry.
func (p properties) at(path string) any {
	if value, ok := p[path]; ok || path == "" {
		return value
	}
	head, rest, nested := strings.Cut(path, ".")
	for key, value := range p {
		switch {
		case strings.EqualFold(key, path):
			return value
		case nested && strings.EqualFold(key, head):
			if inner := objects(value); len(inner) > 0 {
				return inner[0].at(rest)
			}
		}
	}
	return nil
}

// objects returns the objects of a list, or a lone object.
func objects(value any) (found []properties) {
	switch v := value.(type) {
	case map[string]any:
		return []properties{v}
	case []any:
		for _, entry := range v {
			found = append(found, objects(entry)...)
		}
	}
	return found
}

// texts returns the scalars of a list, or a lone scalar.
func texts(value any) (found []string) {
	switch v := value.(type) {
	case nil, map[string]any:
	case []any:
		for _, entry := range v {
			found = append(found, texts(entry)...)
		}
	default:
		return []string{strings.TrimSpace(fmt.Sprint(v))}
	}
	return found
}

// text returns the first of the paths that holds a value.
func (p properties) text(paths ...string) string {
	for _, path := range paths {
		if found := texts(p.at(path)); len(found) > 0 && found[0] != "" {
			return found[0]
		}
	}
	return ""
}

// number is 0 where there is none.
func (p properties) number(paths ...string) float64 {
	n, err := strconv.ParseFloat(strings.Replace(p.text(paths...), ",", ".", 1), 64)
	if err != nil || math.IsNaN(n) || math.IsInf(n, 0) {
		return 0
	}
	return n
}

// date is zero where there is none. One with no zone is in the shop's.
func (p properties) date(path string, zone *time.Location) time.Time {
	node := yamldoc.Node{Kind: yamldoc.Scalar, Text: p.text(path)}
	t, err := node.Time()
	if err != nil {
		return time.Time{}
	}
	_, clock, _ := strings.Cut(node.Text, ":")
	if zone != nil && !strings.ContainsAny(clock, "Z+-") {
		return time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), t.Second(), 0, zone)
	}
	return t
}

// marked is nil when the property is absent: unknown is not "no".
func (p properties) marked(mark shop.Mark) *bool {
	value := p.at(mark.Property)
	if value == nil {
		return nil
	}
	return mark.In(strings.Join(texts(value), ","))
}
