package source

import (
	"math/rand/v2"
	"strconv"
	"testing"
	"time"

	"example.com/lifecycle/pkg/i18n"
)

func TestNumbersReadBackAsEitherLanguageWritesThem(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		want := float64(random.Int64N(1<<random.IntN(40)+1)-50) / 100
		for lang, read := range map[i18n.Lang]func(string) (string, bool){i18n.PT: readComma, i18n.EN: readPoint} {
			cell := []string{"", "R$ ", "$"}[random.IntN(3)] + lang.Sprintf("%.2f", want)
			standard, ok := read(cell)
			if got, _ := strconv.ParseFloat(standard, 64); !ok || got != want {
				t.Fatalf("%q was read as %q, %v", cell, standard, ok)
			}
		}
	}
	for _, cell := range []string{"1,23.4", "12,3456", "1.2.3", "$", "-", "--5", "1e", "e5", "0,123", "5 kg", "1.", "$100 - $200"} {
		if standard, ok := readPoint(cell); ok {
			t.Errorf("%q was read as the number %s", cell, standard)
		}
	}
}

func TestDatesReadBackFromEveryLayout(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	layouts := map[string]bool{ // day first?
		time.RFC3339: true, time.DateTime: false, "02/01/2006 15:04:05": true, "2.1.2006 15:04:05": true, "02-01-06 15:04:05": true,
		"1/2/2006 3:04:05 PM": false, "2006/01/02 15:04:05": true, "Jan 2, 2006 15:04:05": true, "2 January 2006, 15:04:05": false,
		"2006-01-02 15:04:05 -0700": true, "2006-01-02 15:04:05 UTC": true,
	}
	for range 300 {
		want := time.Unix(random.Int64N(2e9), 0).UTC()
		for layout, dayFirst := range layouts {
			cell := want.Format(layout)
			if layout == time.RFC3339 {
				cell = want.In(time.FixedZone("", (random.IntN(48)-24)*1800)).Format(layout)
			}
			if got, ok := readDate(cell, dayFirst); !ok || !got.Equal(want) {
				t.Fatalf("%q was read as %v, %v", cell, got, ok)
			}
		}
	}
}
