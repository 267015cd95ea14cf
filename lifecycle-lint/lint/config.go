package lint

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/lifecycle/lifecycle-lint/internal/rules"
	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/journey"
	"example.com/lifecycle/pkg/yamldoc"
)

// Config holds the thresholds and channel weights, and says which rules run.
// Start from [DefaultConfig], [FindConfig] or [ReadConfig].
type Config = rules.Config

// DefaultConfig returns the settings that hold with no config file.
func DefaultConfig() Config { return rules.DefaultConfig() }

// FindConfig reads the nearest .lifecycle-lint.yaml in dir or above it.
// With none, it returns the defaults.
func FindConfig(dir string) (Config, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return Config{}, err
	}
	for {
		for _, name := range []string{".lifecycle-lint.yaml", ".lifecycle-lint.yml"} {
			if _, err := os.Stat(filepath.Join(dir, name)); !errors.Is(err, fs.ErrNotExist) {
				return ReadConfig(filepath.Join(dir, name))
			}
		}
		if dir == filepath.Dir(dir) {
			return DefaultConfig(), nil
		}
		dir = filepath.Dir(dir)
	}
}

type configFile struct {
	Version            yamldoc.Located[int]                `yaml:"version"`
	MaxJourneyPressure yamldoc.Located[float64]            `yaml:"max_journey_pressure"`
	MaxWeeklyPressure  yamldoc.Located[float64]            `yaml:"max_weekly_pressure"`
	HoldoutAbove       yamldoc.Located[int]                `yaml:"holdout_required_above"`
	OverlapThreshold   yamldoc.Located[float64]            `yaml:"audience_overlap_threshold"`
	ChannelWeights     map[string]yamldoc.Located[float64] `yaml:"channel_weights"`
	DisabledRules      []ruleID                            `yaml:"disabled_rules"`
	DowngradeToWarning []ruleID                            `yaml:"downgrade_to_warning"`
	Exclude            []yamldoc.Located[string]           `yaml:"exclude"`
}

type ruleID string

func (id *ruleID) UnmarshalNode(n *yamldoc.Node) error {
	typed, err := n.Str()
	if err != nil {
		return err
	}
	switch rule := rules.Find(typed); rule {
	case nil:
		return n.Pos.Errorf("%s", "%s", rules.Unknown(typed))
	case &rules.Unreadable:
		return n.Pos.Errorf(
			"L000 não pode ser desligada nem rebaixada; para deixar um arquivo de fora, use exclude",
			"L000 cannot be disabled or downgraded; to leave a file out, use exclude")
	default:
		*id = ruleID(rule.ID)
		return nil
	}
}

// ReadConfig reads a config file. An unknown key or rule is an error.
func ReadConfig(path string) (Config, error) {
	var file configFile
	if err := yamldoc.Load(path, &file); err != nil {
		return Config{}, err
	}
	config, version := DefaultConfig(), 1
	errs := []error{
		set(&version, file.Version, 1, 1),
		set(&config.MaxJourneyPressure, file.MaxJourneyPressure, 0, 1e9),
		set(&config.MaxWeeklyPressure, file.MaxWeeklyPressure, 0, 1e9),
		set(&config.HoldoutRequiredAbove, file.HoldoutAbove, 0, 2e9),
		set(&config.AudienceOverlapThreshold, file.OverlapThreshold, 0.01, 1),
	}
	for _, name := range slices.Sorted(maps.Keys(file.ChannelWeights)) {
		weight := 1.0
		if given := file.ChannelWeights[name]; given.Pos.Line > 0 {
			errs = append(errs, set(&weight, given, 0, 1000))
			config.ChannelWeights[journey.ParseChannel(name)] = weight
		}
	}
	for _, id := range file.DisabledRules {
		config.DisabledRules = append(config.DisabledRules, string(id))
	}
	for _, id := range file.DowngradeToWarning {
		config.DowngradeToWarning = append(config.DowngradeToWarning, string(id))
	}
	for _, pattern := range file.Exclude {
		absolute, err := excludePattern(filepath.Dir(path), pattern)
		config.Exclude, errs = append(config.Exclude, absolute), append(errs, err)
	}
	return config, cmp.Or(errs...)
}

// set overrides a default with a value that the file gives, if it is in range.
func set[T int | float64](setting *T, given yamldoc.Located[T], least, most T) error {
	if given.Pos.Line == 0 {
		return nil
	}
	if given.Value < least || given.Value > most {
		return given.Pos.Errorf("%s está fora da faixa; use de %s a %s", "%s is out of range; use %s to %s",
			i18n.Number(float64(given.Value)), i18n.Number(float64(least)), i18n.Number(float64(most)))
	}
	*setting = given.Value
	return nil
}

// excludePattern anchors a pattern with a slash at the config file's folder.
// One without matches a name at any depth, as in .gitignore.
func excludePattern(dir string, given yamldoc.Located[string]) (string, error) {
	pattern := strings.TrimSuffix(strings.TrimSuffix(given.Value, "/**"), "/")
	if _, err := filepath.Match(pattern, ""); err != nil || strings.Contains(pattern, "**") {
		return "", given.Pos.Errorf(
			"%q não é um padrão válido; use *, ? e [a-z], e só o nome para qualquer pasta",
			"%q is not a valid pattern; use *, ? and [a-z], and the bare name for any folder", given.Value)
	}
	if !strings.Contains(pattern, "/") {
		return pattern, nil
	}
	dir, err := filepath.Abs(dir)
	return filepath.Join(strings.NewReplacer("[", "[[]", "*", "[*]", "?", "[?]").Replace(dir), pattern), err
}
