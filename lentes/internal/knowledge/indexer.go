package knowledge

import (
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"example.com/lifecycle/lentes/internal/store"
	"example.com/lifecycle/pkg/httpcall"
	"example.com/lifecycle/pkg/llm"
)

const (
	embedBatch  = 64
	pollEvery   = time.Second
	longestWait = 10 * time.Minute
	// maxRejected tells a few passages that a provider will not take from a
	// provider that takes none.
	maxRejected = 5
)

// ErrNoSlot means that indexing stopped at the provider's rate limit.
var ErrNoSlot = errors.New("the embeddings provider's rate limit is used up for this minute")

// Progress says how many passages have a vector from the current model.
type Progress struct {
	Passages int `json:"passages"`
	Embedded int `json:"embedded"`
}

// HasEmbeddings reports whether there is a provider to search by meaning with.
func (b *Base) HasEmbeddings() bool { return b.provider != nil }

// Progress counts the passages and their vectors.
func (b *Base) Progress(ctx context.Context) (Progress, error) {
	model := ""
	if b.provider != nil {
		model = b.provider.model
	}
	return store.One(ctx, b.db, func(p *Progress) []any { return []any{&p.Passages, &p.Embedded} },
		`SELECT (SELECT COUNT(*) FROM passages), (SELECT COUNT(*) FROM embeddings WHERE model = $1)`, model)
}

// Embed gives a vector to each passage that lacks one, telling done of each
// batch. It stops with ErrNoSlot rather than wait, and a later call carries on.
func (b *Base) Embed(ctx context.Context, done func(passages int)) error {
	if b.provider == nil {
		return nil
	}
	var rejections []error
	for after, size := int64(-1), embedBatch; len(rejections) < maxRejected; {
		batch, err := store.All(ctx, b.db, storedColumns, selectPassage+`
			WHERE id > $1 AND NOT EXISTS (SELECT 1 FROM embeddings WHERE passage = id AND model = $2)
			ORDER BY id LIMIT $3`, after, b.provider.model, size)
		if err != nil {
			return err
		}
		if len(batch) == 0 {
			break
		}
		switch err := b.embed(ctx, batch); {
		case errors.Is(err, llm.ErrRejected) && len(batch) > 1:
			size = len(batch) / 2 // too large a batch, or one passage in it
			continue
		case errors.Is(err, llm.ErrRejected):
			rejections, size = append(rejections, err), embedBatch
		case err != nil:
			return err
		default:
			done(len(batch))
		}
		after = batch[len(batch)-1].id
	}
	if len(rejections) > 0 {
		return rejections[0]
	}
	return nil
}

func (b *Base) embed(ctx context.Context, batch []storedPassage) error {
	// A third of the slots is kept for shoppers' questions.
	if taken, err := b.takeSlot(ctx, b.provider.perMinute-b.provider.perMinute/3); err != nil {
		return err
	} else if !taken {
		return ErrNoSlot
	}
	texts := make([]string, len(batch))
	for i, passage := range batch {
		texts[i] = strings.TrimSpace(passage.Heading + "\n" + passage.Text)
	}
	vectors, _, err := b.provider.indexer.Embed(ctx, texts)
	if err != nil {
		return err
	}
	return b.saveVectors(ctx, batch, vectors)
}

// EmbedAll is Embed, waiting for a slot whenever there is none.
func (b *Base) EmbedAll(ctx context.Context, done func(passages int)) error {
	for {
		if err := b.Embed(ctx, done); !errors.Is(err, ErrNoSlot) || httpcall.Wait(ctx, pollEvery) != nil {
			return err
		}
	}
}

// EmbedInBackground keeps the vectors up to date, whichever process adds the
// sources, until stop is called. Failures go to report and are retried, ever
// more slowly.
func (b *Base) EmbedInBackground(ctx context.Context, report func(error)) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	running.Go(func() {
		var covered int64 // ids only grow, so there is work when the last one changes
		for wait := time.Duration(0); b.provider != nil && httpcall.Wait(ctx, wait) == nil; {
			last, err := store.One(ctx, b.db, store.Column[int64], `SELECT COALESCE(MAX(id) + 1, 0) FROM passages`)
			if err == nil && last != covered {
				err = b.EmbedAll(ctx, func(int) {})
			}
			if err == nil {
				covered, wait = last, pollEvery
			} else if ctx.Err() == nil {
				report(err)
				wait = min(4*wait+pollEvery, longestWait)
			}
		}
	})
	return func() {
		cancel()
		running.Wait()
	}
}
