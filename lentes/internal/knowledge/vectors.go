package knowledge

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"sync/atomic"
	"time"

	_ "modernc.org/sqlite/vec" // vec_distance_cosine and its kin

	"example.com/lifecycle/lentes/internal/store"
	"example.com/lifecycle/pkg/llm"
)

const (
	// questionTimeout is how long a shopper waits for a question's vector.
	questionTimeout = 3 * time.Second
	// restAfterFailure spares the next questions that wait.
	restAfterFailure = 20 * time.Second
	// maxIndexedDimensions is the longest vector that pgvector's HNSW index takes.
	maxIndexedDimensions = 2000
)

// provider is an embeddings endpoint and what is known of its state.
type provider struct {
	model              string
	questions, indexer *llm.Client
	perMinute          int
	restUntil          atomic.Int64 // Unix nanoseconds
}

// WithEmbeddings returns the same knowledge, searched by meaning too. perMinute
// is the provider's limit on requests, or 0 to go by its Retry-After alone.
func (b *Base) WithEmbeddings(config llm.Config, perMinute int) (*Base, error) {
	patient, hurried := config, config
	hurried.Attempts, hurried.Timeout = 1, questionTimeout
	patient.Timeout = time.Minute
	if perMinute > 0 {
		patient.Attempts = 1 // a retry needs a slot of its own
	}
	indexer, err := llm.New(patient)
	if err != nil {
		return nil, err
	}
	questions, err := llm.New(hurried)
	if err != nil {
		return nil, err
	}
	return &Base{db: b.db, provider: &provider{model: config.Model, questions: questions, indexer: indexer, perMinute: perMinute}}, nil
}

// takeSlot books a request if fewer than allowed were made in the last minute.
// The log is in the store because every process shares the provider's limit.
func (b *Base) takeSlot(ctx context.Context, allowed int) (taken bool, err error) {
	if b.provider.perMinute == 0 {
		return true, nil
	}
	err = b.db.Tx(ctx, func(tx *store.Tx) error {
		if err := tx.Lock(ctx, "embedding_requests"); err != nil {
			return err
		}
		now := time.Now()
		if _, err := tx.Exec(ctx, `DELETE FROM embedding_requests WHERE at < $1`, now.Add(-time.Minute-time.Second)); err != nil {
			return err
		}
		booked, err := tx.Exec(ctx, `
			INSERT INTO embedding_requests (at) SELECT CAST($1 AS BIGINT)
			WHERE (SELECT COUNT(*) FROM embedding_requests) < $2`, now, allowed)
		taken = booked > 0
		return err
	})
	return taken, err
}

// embedQuestion returns the question's vector, or the reason to do without.
func (b *Base) embedQuestion(ctx context.Context, question string) ([]float32, Fallback, error) {
	p := b.provider
	if p == nil {
		return nil, NoProvider, nil
	}
	if time.Now().UnixNano() < p.restUntil.Load() {
		return nil, ProviderFailed, nil
	}
	_, err := store.One(ctx, b.db, store.Column[int64], `SELECT passage FROM embeddings WHERE model = $1 LIMIT 1`, p.model)
	if errors.Is(err, store.ErrNotFound) {
		return nil, NotIndexed, nil
	} else if err != nil {
		return nil, "", err
	}
	if taken, err := b.takeSlot(ctx, p.perMinute); !taken {
		return nil, NoSlot, err
	}
	vectors, _, err := p.questions.Embed(ctx, []string{cutAtRune(question, maxPassageBytes)})
	if err == nil {
		return vectors[0], "", nil
	}
	if ctx.Err() == nil && !errors.Is(err, llm.ErrRejected) {
		p.restUntil.Store(time.Now().Add(restAfterFailure).UnixNano())
	}
	return nil, ProviderFailed, ctx.Err()
}

// nearest returns the passages closest to a vector, nearest first.
func (b *Base) nearest(ctx context.Context, tx *store.Tx, vector []float32, depth int) ([]int64, error) {
	order := b.db.Dialect(
		`vec_length(embedding) = %[1]d ORDER BY vec_distance_cosine(embedding, (SELECT vec_f32($2))) NULLS LAST`,
		`vector_dims(embedding) = %[1]d ORDER BY embedding::vector(%[1]d) <=> $2::text::vector`)
	return store.All(ctx, tx, store.Column[int64],
		`SELECT passage FROM embeddings WHERE model = $1 AND `+fmt.Sprintf(order, len(vector))+` LIMIT $3`,
		b.provider.model, literal(vector), depth)
}

func (b *Base) saveVectors(ctx context.Context, passages []storedPassage, vectors [][]float32) error {
	return b.db.Tx(ctx, func(tx *store.Tx) error {
		if err := tx.Lock(ctx, "knowledge"); err != nil {
			return err
		}
		for i, passage := range passages {
			// A passage that was replaced meanwhile selects no row.
			if _, err := tx.Exec(ctx, `
				INSERT INTO embeddings (passage, model, embedding)
				SELECT id, $2, `+b.db.Dialect(`vec_f32($3)`, `$3::text::vector`)+` FROM passages WHERE id = $1
				ON CONFLICT (passage) DO UPDATE SET model = excluded.model, embedding = excluded.embedding`,
				passage.id, b.provider.model, literal(vectors[i])); err != nil {
				return err
			}
		}
		// The index cannot be in a migration: its type depends on the model.
		if size := len(vectors[0]); b.db.Pool() != nil && size <= maxIndexedDimensions {
			_, err := tx.Exec(ctx, fmt.Sprintf(`
				CREATE INDEX IF NOT EXISTS embeddings_of_%[1]d ON embeddings
				USING hnsw ((embedding::vector(%[1]d)) vector_cosine_ops) WHERE vector_dims(embedding) = %[1]d`, size))
			return err
		}
		return nil
	})
}

// literal writes a vector as both pgvector and sqlite-vec read it.
func literal(vector []float32) string {
	text := []byte{'['}
	for _, x := range vector {
		text = append(strconv.AppendFloat(text, float64(x), 'f', -1, 32), ',')
	}
	text[len(text)-1] = ']'
	return string(text)
}
