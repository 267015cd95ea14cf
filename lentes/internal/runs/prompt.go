package runs

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/lifecycle/lentes/internal/grade"
	"example.com/lifecycle/lentes/internal/store"
)

// JudgePrompt is one version of the judge's instructions. Versions never change.
type JudgePrompt struct {
	Version int       `json:"version"`
	Text    string    `json:"text"`
	Note    string    `json:"note,omitempty"`
	Created time.Time `json:"created,omitzero"`
}

func defaultPrompt() JudgePrompt {
	return JudgePrompt{Version: 1, Text: strings.TrimSpace(grade.DefaultPrompt), Note: "built in"}
}

// storeDefaultPrompt pins version 1, so that a later release cannot change what it meant.
func storeDefaultPrompt(ctx context.Context, tx *store.Tx) error {
	p := defaultPrompt()
	_, err := tx.Exec(ctx, `INSERT INTO rehearsal_judge_prompts (version, body, note, created) VALUES ($1, $2, $3, $4)
		ON CONFLICT (version) DO NOTHING`, p.Version, p.Text, p.Note, p.Created)
	return err
}

// JudgePrompts lists every version, newest first. There is always version 1.
func (b Book) JudgePrompts(ctx context.Context) ([]JudgePrompt, error) {
	return judgePrompts(ctx, b.DB)
}

func judgePrompts(ctx context.Context, q store.Querier) ([]JudgePrompt, error) {
	prompts, err := store.All(ctx, q, func(p *JudgePrompt) []any { return []any{&p.Version, &p.Text, &p.Note, store.Time(&p.Created)} },
		`SELECT version, body, note, created FROM rehearsal_judge_prompts ORDER BY version DESC`)
	if len(prompts) == 0 {
		prompts = append(prompts, defaultPrompt())
	}
	return prompts, err
}

// JudgePrompt returns one version, or the newest for 0.
func (b Book) JudgePrompt(ctx context.Context, version int) (JudgePrompt, error) {
	prompts, err := b.JudgePrompts(ctx)
	if err != nil {
		return JudgePrompt{}, err
	}
	i := slices.IndexFunc(prompts, func(p JudgePrompt) bool { return version == 0 || p.Version == version })
	if i < 0 {
		return JudgePrompt{}, notFound(store.ErrNotFound, "judge prompt", strconv.Itoa(version), "judge list")
	}
	return prompts[i], nil
}

// SaveJudgePrompt adds a version, unless the newest already has this text.
func (b Book) SaveJudgePrompt(ctx context.Context, text, note string) (JudgePrompt, error) {
	prompt := JudgePrompt{Text: strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n")), Note: note, Created: time.Now()}
	if prompt.Text == "" {
		return prompt, errors.New("the judge's prompt is empty")
	}
	err := b.DB.Tx(ctx, func(tx *store.Tx) error {
		if err := errors.Join(tx.Lock(ctx, "judge prompts"), storeDefaultPrompt(ctx, tx)); err != nil {
			return err
		}
		prompts, err := judgePrompts(ctx, tx)
		if err != nil || prompts[0].Text == prompt.Text {
			prompt = prompts[0]
			return err
		}
		prompt.Version = prompts[0].Version + 1
		return tx.Insert(ctx, "rehearsal_judge_prompts (version, body, note, created)", [][]any{{prompt.Version, prompt.Text, prompt.Note, prompt.Created}})
	})
	return prompt, err
}
