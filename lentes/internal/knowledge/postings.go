package knowledge

import (
	"context"
	"encoding/binary"
	"hash/crc32"

	"example.com/lifecycle/lentes/internal/store"
)

// The keyword index is an inverted index kept in ordinary rows, so that both
// stores rank alike. Postgres's own ranking ignores how rare a word is, and both
// engines' full-text search scores every match row by row.
//
// Passages are grouped by id into blocks, and terms by hash into buckets. The
// row (bucket, block) is a run of entries, all numbers being uvarints:
//
//	term length, term, passages, list length, list
//
// where a list has, for each passage: its distance from the previous one in the
// block, the term's count, and the passage's length in terms. The row
// (totalsBucket, block) holds the block's passages and their summed length.
//
// A change rewrites its blocks from the stored text, so there is nothing to
// merge or vacuum, and a search reads one row for each term and block.
const (
	blockSize    = 4096
	buckets      = 1024
	totalsBucket = -1
)

func bucketOf(term string) int { return int(crc32.ChecksumIEEE([]byte(term)) % buckets) }

// postingList is a term's list while its block is being indexed.
type postingList struct {
	data            []byte
	passages, last  uint64
	countInThisText uint64
}

func indexBlock(ctx context.Context, tx *store.Tx, lex *lexicon, block int64) error {
	passages, err := store.All(ctx, tx, storedColumns,
		selectPassage+` WHERE id >= $1 AND id < $2 ORDER BY id`, block*blockSize, (block+1)*blockSize)
	if err != nil {
		return err
	}
	if _, err := tx.Exec(ctx, `DELETE FROM postings WHERE block = $1`, block); err != nil || len(passages) == 0 {
		return err
	}
	lists, length := invert(lex, passages)
	var encoded [buckets][]byte
	for id, list := range lists {
		if term := lex.terms[id]; list.passages > 0 {
			row := &encoded[bucketOf(term)]
			*row = append(appendNumbers(*row, uint64(len(term))), term...)
			*row = append(appendNumbers(*row, list.passages, uint64(len(list.data))), list.data...)
		}
	}
	rows := [][]any{{totalsBucket, block, appendNumbers(nil, uint64(len(passages)), length)}}
	for bucket, data := range encoded {
		if data != nil {
			rows = append(rows, []any{bucket, block, data})
		}
	}
	return tx.Insert(ctx, "postings (bucket, block, data)", rows)
}

// invert returns the list of each term in lex, and the passages' summed length.
func invert(lex *lexicon, passages []storedPassage) (lists []postingList, total uint64) {
	var text []*word
	var distinct []int32
	for _, passage := range passages {
		text = lex.read(lex.read(text[:0], passage.Heading), passage.Text)
		lang := languageOf(text, passage.Text)
		length := uint64(0)
		distinct = distinct[:0]
		for _, w := range text {
			if w.stop[lang] {
				continue
			}
			id := lex.termOf(w, lang)
			for int(id) >= len(lists) {
				lists = append(lists, postingList{})
			}
			if lists[id].countInThisText++; lists[id].countInThisText == 1 {
				distinct = append(distinct, id)
			}
			length++
		}
		offset := uint64(passage.id % blockSize)
		for _, id := range distinct {
			list := &lists[id]
			list.data = appendNumbers(list.data, offset-list.last, list.countInThisText, length)
			list.passages, list.last, list.countInThisText = list.passages+1, offset, 0
		}
		total += length
	}
	return lists, total
}

func appendNumbers(data []byte, numbers ...uint64) []byte {
	for _, n := range numbers {
		data = binary.AppendUvarint(data, n)
	}
	return data
}

// encoded is the unread part of a row. Past its end, it reads as zeros.
type encoded []byte

func (e *encoded) number() int {
	n, size := binary.Uvarint(*e)
	if size <= 0 {
		*e = nil
		return 0
	}
	*e = (*e)[size:]
	return int(n)
}

func (e *encoded) bytes() encoded {
	size := min(e.number(), len(*e))
	part := (*e)[:size]
	*e = (*e)[size:]
	return part
}
