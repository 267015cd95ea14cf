package shop

import (
	"path/filepath"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // Windows and small containers have no zone files

	"example.com/lifecycle/pkg/suggest"
	"example.com/lifecycle/pkg/textfile"
	"example.com/lifecycle/pkg/yamldoc"
)

// The sources that a shop can be read from.
const (
	DemoSource    = "demo"
	KlaviyoSource = "klaviyo"
)

// Settings is a shop.yaml, checked.
type Settings struct {
	Source string
	Rules  Rules
	Fields Fields
	// Catalog is nil unless the file names a catalogue.
	Catalog []Product
	// MCPCommand starts Klaviyo's MCP server; empty means the default.
	MCPCommand []string
	Webhook    string
}

// Fields says where a real shop keeps what the guards need. A property is a
// name, or a path with dots.
type Fields struct {
	Tier struct {
		Property string `yaml:"property,required"`
	} `yaml:"tier"`
	FinalSale Mark `yaml:"final_sale"`
	Delivery  struct {
		Metric string `yaml:"metric,required"`
		// Property holds the date, when it is not the event's own.
		Property string `yaml:"property"`
	} `yaml:"delivery"`
}

// Mark is a property that says yes or no, or else holds tags of which Value is one.
type Mark struct {
	Property string `yaml:"property,required"`
	Value    string `yaml:"value"`
}

// In reads the property's text. It is nil when that is neither yes nor no.
func (m Mark) In(text string) *bool {
	if m.Value != "" {
		return new(slices.ContainsFunc(strings.Split(text, ","), func(tag string) bool {
			return slices.Equal(textfile.Words(tag), textfile.Words(m.Value))
		}))
	}
	if yes, err := (&yamldoc.Node{Kind: yamldoc.Scalar, Text: text}).Bool(); err == nil {
		return &yes
	}
	return nil
}

type settingsFile struct {
	Version  yamldoc.Located[int]    `yaml:"version"`
	Source   yamldoc.Located[string] `yaml:"source,required"`
	Timezone yamldoc.Located[string] `yaml:"timezone"`
	Fields   `yaml:",inline"`
	Catalog  string                              `yaml:"catalog"`
	Caps     map[string]yamldoc.Located[percent] `yaml:"coupon_caps"`
	Coupons  []struct {
		ID      string  `yaml:"id,required"`
		Percent percent `yaml:"percent,required"`
		Pos     yamldoc.Pos
	} `yaml:"coupons"`
	CouponDays      positive `yaml:"coupon_days"`
	ReturnDays      positive `yaml:"return_days"`
	SearchesPerTurn positive `yaml:"searches_per_turn"`
	MCPCommand      []string `yaml:"mcp_command"`
	Webhook         string   `yaml:"webhook"`
}

// LoadSettings reads a shop.yaml and the catalogue that it names.
func LoadSettings(path string) (Settings, error) {
	var f settingsFile
	if err := yamldoc.Load(path, &f); err != nil {
		return Settings{}, err
	}
	s := Settings{Source: strings.ToLower(f.Source.Value), Fields: f.Fields, MCPCommand: f.MCPCommand, Webhook: f.Webhook}
	if sources := []string{DemoSource, KlaviyoSource}; !slices.Contains(sources, s.Source) {
		return s, f.Source.Pos.Errorf("origem %q desconhecida%s", "unknown source %q%s", f.Source.Value, suggest.Hint(s.Source, sources))
	}
	if f.Version.Value > 1 {
		return s, f.Version.Pos.Errorf("a versão %d pede um lentes mais novo", "version %d needs a newer lentes", f.Version.Value)
	}
	if len(s.MCPCommand) == 1 {
		s.MCPCommand = strings.Fields(s.MCPCommand[0])
	}
	var err error
	if s.Rules, err = f.rules(s.Source); err != nil || f.Catalog == "" {
		return s, err
	}
	if s.Source == DemoSource {
		return s, f.Source.Pos.Errorf("a loja demo tem seu próprio catálogo; remova catalog", "the demo shop has its own catalogue; remove catalog")
	}
	if !filepath.IsAbs(f.Catalog) {
		f.Catalog = filepath.Join(filepath.Dir(path), f.Catalog)
	}
	s.Catalog, err = loadCatalog(f.Catalog, f.FinalSale)
	return s, err
}

func (f settingsFile) rules(source string) (r Rules, err error) {
	r = DefaultRules()
	if source == DemoSource {
		r = DemoRules()
	}
	r.CouponDays, r.ReturnWindowDays = f.CouponDays.or(r.CouponDays), f.ReturnDays.or(r.ReturnWindowDays)
	r.SearchesPerTurn = f.SearchesPerTurn.or(r.SearchesPerTurn)
	if r.Zone, err = time.LoadLocation(f.Timezone.Value); err != nil {
		return r, f.Timezone.Pos.Errorf("fuso %q desconhecido; use um nome como America/Sao_Paulo",
			"unknown time zone %q; use a name such as America/Sao_Paulo", f.Timezone.Value)
	}
	if f.Caps != nil {
		r.CouponCaps = map[string]int{}
	}
	for tier, limit := range f.Caps {
		if _, twice := r.CouponCap(tier); twice {
			return r, limit.Pos.Errorf("o nível %q aparece duas vezes", "the tier %q is listed twice", tier)
		}
		r.CouponCaps[tierKey(tier)] = int(limit.Value)
	}
	if f.Coupons != nil {
		r.Coupons = nil
	}
	for _, c := range f.Coupons {
		if c.Percent == 0 || slices.ContainsFunc(r.Coupons, func(other Coupon) bool { return other.Percent == int(c.Percent) }) {
			return r, c.Pos.Errorf("cada cupom precisa de um percentual próprio, acima de 0", "each coupon needs a percent of its own, above 0")
		}
		r.Coupons = append(r.Coupons, Coupon{c.ID, int(c.Percent)})
	}
	return r, nil
}

// percent reads 15 or 15%.
type percent int

func (p *percent) UnmarshalNode(n *yamldoc.Node) error {
	bare := *n
	bare.Text = strings.TrimSpace(strings.TrimSuffix(n.Text, "%"))
	value, err := bare.Int()
	if err != nil || value < 0 || value > 100 {
		return n.Pos.Errorf("%q não é um percentual inteiro de 0 a 100, como 15", "%q is not a whole percent from 0 to 100, such as 15", n.Text)
	}
	*p = percent(value)
	return nil
}

// positive is a limit; zero means that the file sets none.
type positive int

func (p *positive) UnmarshalNode(n *yamldoc.Node) error {
	value, err := n.Int()
	if err == nil && value < 1 {
		return n.Pos.Errorf("o limite deve ser 1 ou mais", "the limit must be 1 or more")
	}
	*p = positive(value)
	return err
}

func (p positive) or(fallback int) int {
	if p == 0 {
		return fallback
	}
	return int(p)
}
