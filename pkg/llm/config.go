package llm

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

const (
	defaultBaseURL  = "https://api.openai.com/v1"
	defaultAttempts = 5
	defaultBackoff  = 500 * time.Millisecond
	defaultTimeout  = 5 * time.Minute
)

// Config says where a model is and how far to go in reaching it.
type Config struct {
	BaseURL string // default: OpenAI
	APIKey  string // a local server may need none
	Model   string

	// Prices lists US dollars per million input and output tokens, as in
	// "small=0.15/0.60,large=2.50/10". A cost that the endpoint reports wins.
	Prices string
	// Budget, when set, counts and caps spending. Clients may share one.
	Budget *Budget

	Attempts int           // per call; default 5
	Backoff  time.Duration // the first wait between attempts, then doubled; default 0.5 s
	Timeout  time.Duration // per attempt; default 5 min
}

// FromEnv configures a role, such as "judge", from the environment; the empty
// role is the main model. The model is the first that is set of the argument,
// LIFECYCLE_<ROLE>_MODEL and LIFECYCLE_MODEL. The endpoint is OPENAI_BASE_URL
// with OPENAI_API_KEY, unless the role has LIFECYCLE_<ROLE>_BASE_URL or
// LIFECYCLE_<ROLE>_API_KEY. Prices come from LIFECYCLE_PRICES.
func FromEnv(getenv func(string) string, role, model string) Config {
	env := func(name string) string { return strings.TrimSpace(getenv(name)) }
	own := func(name string) string {
		if role == "" {
			return ""
		}
		return env("LIFECYCLE_" + strings.ToUpper(role) + "_" + name)
	}
	config := Config{
		BaseURL: env("OPENAI_BASE_URL"),
		APIKey:  cmp.Or(own("API_KEY"), env("OPENAI_API_KEY")),
		Model:   cmp.Or(model, own("MODEL"), env("LIFECYCLE_MODEL")),
		Prices:  env("LIFECYCLE_PRICES"),
	}
	if url := own("BASE_URL"); url != "" && url != config.BaseURL {
		// One provider's key must never travel to another.
		config.BaseURL, config.APIKey = url, own("API_KEY")
	}
	return config
}

type price struct{ input, output float64 }

func parsePrices(list string) (map[string]price, error) {
	prices := map[string]price{}
	for entry := range strings.SplitSeq(list, ",") {
		if strings.TrimSpace(entry) == "" {
			continue
		}
		model, pair, _ := strings.Cut(entry, "=")
		in, out, _ := strings.Cut(pair, "/")
		input, inputOK := parseDollars(in)
		output, outputOK := parseDollars(out)
		if !inputOK || !outputOK {
			return nil, fmt.Errorf("LIFECYCLE_PRICES: cannot read %q; write MODEL=INPUT/OUTPUT in dollars per million tokens, as in small=0.15/0.60", entry)
		}
		prices[strings.TrimSpace(model)] = price{input, output}
	}
	return prices, nil
}

func parseDollars(text string) (float64, bool) {
	value, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	return value, err == nil && value >= 0 && !math.IsInf(value, 0)
}
