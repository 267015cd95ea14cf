package tools

import (
	"context"
	"strings"
	"time"

	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/stats"
	"example.com/lifecycle/segment-brief/internal/cohort"
	"example.com/lifecycle/segment-brief/internal/rfm"
	"example.com/lifecycle/segment-brief/internal/warehouse"
)

// Size is what cohort_size returns.
type Size struct {
	N         int            `json:"n"`
	Floor     int            `json:"piso"`
	OK        bool           `json:"ok"`
	Churned   int            `json:"com_desfecho"`
	Rate      float64        `json:"taxa"`
	Interval  stats.Interval `json:"intervalo_95"`
	RestN     int            `json:"n_resto"`
	RestRate  float64        `json:"taxa_resto"`
	Gap       float64        `json:"diferenca"`
	Reachable *int           `json:"ao_alcance,omitempty"`
}

func sizeOf(c cohort.Cohort, reachable *int) *Size {
	return &Size{
		N: c.Inside.N, Floor: cohort.Floor, OK: c.Inside.N >= cohort.Floor, Churned: c.Inside.Hits, Rate: c.Inside.Rate(), Interval: c.Inside.Interval(),
		RestN: c.Rest.N, RestRate: c.Rest.Rate(), Gap: c.Inside.Rate() - c.Rest.Rate(), Reachable: reachable,
	}
}

func (b *Box) size(ctx context.Context, clause string) (*Size, error) {
	if b.Base == nil {
		return nil, warehouse.ErrNoOutcome
	}
	where, err := b.Data.Where(ctx, clause)
	if err != nil {
		return nil, err
	}
	c, err := b.Base.Measure(ctx, where)
	if err != nil {
		return nil, err
	}
	// A clause that the guard had to evaluate comes back as a list of the base's people, which says nothing of the audience.
	if where != strings.TrimSpace(clause) {
		return sizeOf(c, nil), nil
	}
	audience, err := b.Base.Reach(ctx, where, "")
	return sizeOf(c, &audience.People), err
}

// Quintiles is what rfm returns.
type Quintiles struct {
	Customers int          `json:"clientes"`
	AsOf      string       `json:"ate"`
	Recency   float64      `json:"quintil_medio_recencia"`
	Frequency float64      `json:"quintil_medio_frequencia"`
	Monetary  float64      `json:"quintil_medio_valor,omitempty"` // 0 when the data has no amounts
	Segments  []RFMSegment `json:"segmentos"`
}

// Means words the mean scores.
func (q *Quintiles) Means() i18n.Message {
	means := i18n.M("recência %.1f · frequência %.1f", "recency %.1f · frequency %.1f", q.Recency, q.Frequency)
	if q.Monetary == 0 {
		return means
	}
	return i18n.M("%s · valor %.1f", "%s · monetary %.1f", means, q.Monetary)
}

// RFMSegment is one of the named segments.
type RFMSegment struct {
	Name      string  `json:"nome"`
	Customers int     `json:"clientes"`
	Monetary  float64 `json:"valor,omitempty"`
}

// RFM scores a segment, and remembers the last one so that a brief does not score it again.
func (b *Box) RFM(ctx context.Context, clause string) (summary *rfm.Summary, err error) {
	if b.scored == nil || b.scoredClause != clause {
		b.scoredClause = clause
		b.scored, err = b.Data.RFM(ctx, clause)
	}
	return b.scored, err
}

func (b *Box) quintiles(ctx context.Context, clause string) (*Quintiles, error) {
	summary, err := b.RFM(ctx, clause)
	if err != nil {
		return nil, err
	}
	q := &Quintiles{Customers: summary.Customers, AsOf: summary.AsOf.Format(time.DateOnly), Recency: summary.MeanR, Frequency: summary.MeanF}
	if summary.HasAmount {
		q.Monetary = summary.MeanM
	}
	for _, s := range summary.Segments {
		q.Segments = append(q.Segments, RFMSegment{s.Label.In(b.Lang), s.Customers, s.Monetary})
	}
	return q, nil
}
