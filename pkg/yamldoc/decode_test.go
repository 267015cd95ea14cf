package yamldoc_test

import (
	"fmt"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"example.com/lifecycle/pkg/yamldoc"
)

type sampleCase struct {
	Pos  yamldoc.Pos
	ID   yamldoc.Located[string] `yaml:"id,required"`
	Vars map[string]string       `yaml:",inline"`
}

type sampleLimits struct {
	Max *int `yaml:"max"`
}

type sample struct {
	sampleLimits `yaml:",inline"`

	Name  string        `yaml:"name"`
	Live  bool          `yaml:"live"`
	Share float64       `yaml:"share"`
	Small uint8         `yaml:"small"`
	Wait  time.Duration `yaml:"wait"`
	Tags  []string      `yaml:"tags"`
	Addr  *netip.Addr   `yaml:"addr"`
	Cases []sampleCase  `yaml:"cases"`
	Extra any           `yaml:"extra"`
}

func TestDecode(t *testing.T) {
	got := sample{Name: "default"}
	err := yamldoc.Unmarshal("f", []byte(`x-note: free
name:
max: 18.000
live: Yes
share: 12,5%
wait: 3d
tags: one
extra: {n: 1}
cases:
  - {id: 1.10, cep: 01310100}
  -
`), &got)
	if err != nil {
		t.Fatal(err)
	}
	want := sample{
		sampleLimits: sampleLimits{new(18000)},
		Name:         "default", Live: true, Share: 0.125, Wait: 72 * time.Hour, Tags: []string{"one"},
		Extra: map[string]any{"n": 1.0},
		Cases: []sampleCase{{
			Pos:  yamldoc.Pos{File: "f", Line: 10, Column: 5},
			ID:   yamldoc.Located[string]{Value: "1.10", Pos: yamldoc.Pos{File: "f", Line: 10, Column: 10}},
			Vars: map[string]string{"cep": "01310100"},
		}},
	}
	if diff := cmp.Diff(want, got, cmp.AllowUnexported(sample{})); diff != "" {
		t.Error(diff)
	}
}

func TestDecodeErrors(t *testing.T) {
	for text, want := range map[string]string{
		"naem: a":                `f:1:1: unknown key "naem"; did you mean "name"?`,
		"zzzzzz: a":              "the keys here are max, name,",
		"name: [a]":              "f:1:7: expected text",
		"max: 1.9":               `f:1:6: expected a whole number, found "1.9"`,
		"small: 300":             "300 is out of range",
		"addr: nowhere":          "f:1:7: ParseAddr",
		"cases: [{id: ' '}]":     `f:1:9: "id" needs a value`,
		"cases: [a]":             "expected key: value pairs",
		"name: a\n---\nname: b ": "f:3:1: the file must hold one document",
	} {
		if err := yamldoc.Unmarshal("f", []byte(text), new(sample)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func checkScalars[T any](t *testing.T, read func(*yamldoc.Node) (T, error), cases map[string]string) {
	t.Helper()
	for text, want := range cases {
		value, err := read(&yamldoc.Node{Kind: yamldoc.Scalar, Text: text})
		if got := fmt.Sprint(value); (err != nil) != (want == "") || err == nil && got != want {
			t.Errorf("%T of %q: got %s, %v; want %q", value, text, got, err, want)
		}
	}
}

// An empty expectation is an error.
func TestScalars(t *testing.T) {
	checkScalars(t, (*yamldoc.Node).Bool, map[string]string{"NO": "false", "Sim": "true", "talvez": ""})
	checkScalars(t, (*yamldoc.Node).Int, map[string]string{
		"010": "10", "3,400": "3400", "1.200.000": "1200000", "3.0": "3", "1e3": "1000", "0.500": "", "0x10": "", "1e99": "",
	})
	checkScalars(t, (*yamldoc.Node).Float, map[string]string{
		"0,1": "0.1", "10 %": "0.1", "0,125": "0.125", "1.500": "1.5", "1,500": "", "NaN": "", "-Inf": "", "1e999": "",
	})
	checkScalars(t, (*yamldoc.Node).Duration, map[string]string{
		"1h30m": "1h30m0s", "2 dias": "48h0m0s", "250ms": "250ms", "1,5s": "1.5s", "0": "0s", "30": "", "3 meses": "", "9999999d": "",
	})
	checkScalars(t, func(n *yamldoc.Node) (string, error) {
		day, err := n.Time()
		return day.Format(time.DateOnly), err
	}, map[string]string{"2027-1-4": "2027-01-04", "31/01/2027": "2027-01-31", "01/31/2027": "2027-01-31", "04/01/2027": "", "2027-02-30": ""})
}
