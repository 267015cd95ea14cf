package yamldoc

import (
	"cmp"
	"errors"
	"io"
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/goccy/go-yaml/scanner"
	"github.com/goccy/go-yaml/token"
)

// documents cuts text at its --- and ... lines, which YAML allows nowhere else,
// and yields each piece with the number of lines above it. The parser would
// drop whatever follows an empty document, and holds less at a time this way.
func documents(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		start, above := 0, 0
		offset, lines := 0, 0
		for line := range strings.Lines(text) {
			opens := isMarker(line, "---")
			// A directive, such as %YAML, stands between documents and is skipped.
			if opens || isMarker(line, "...") || strings.HasPrefix(line, "%YAML") {
				if !yield(above, text[start:offset]) {
					return
				}
				if start, above = offset, lines; !opens {
					start, above = offset+len(line), lines+1
				}
			}
			offset, lines = offset+len(line), lines+1
		}
		yield(above, text[start:])
	}
}

func isMarker(line, marker string) bool {
	rest, ok := strings.CutPrefix(line, marker)
	return ok && (rest == "" || rest[0] == '\n' || rest[0] == ' ' || rest[0] == '\t')
}

// tokenize scans one document, takes its comments out, and refuses what the
// parser would misread or choke on.
func (r *reader) tokenize(text string) (token.Tokens, error) {
	if err := r.checkPunctuation(text); err != nil {
		return nil, err
	}
	var s scanner.Scanner
	s.Init(text)
	all, err := s.Scan()
	if invalid, ok := errors.AsType[*scanner.InvalidTokenError](err); ok {
		return nil, syntaxError(r.pos(invalid.Token), invalid.Token.Error)
	} else if err != nil && !errors.Is(err, io.EOF) {
		return nil, syntaxError(r.start(), err.Error())
	}
	if len(all) > maxTokens {
		return nil, tooLarge(r.start())
	}
	var (
		shape nesting
		prev  *token.Token
		kept  = make(token.Tokens, 0, len(all))
	)
	for i := 0; i < len(all); i++ {
		tk := all[i]
		if shape.brackets > 0 && isPlain(tk) && prev.Indicator != token.NodePropertyIndicator { // not an anchor's name
			i += rejoin(tk, all[i+1:], shape.inBracketList())
		}
		if tk.Type == token.CommentType {
			r.file.Comments = append(r.file.Comments, Comment{
				Pos:      r.pos(tk),
				Text:     strings.TrimSpace(tk.Value),
				Trailing: prev != nil && prev.Position.Line == tk.Position.Line && !isBlockText(prev),
			})
			continue
		}
		if prev != nil && prev.Type == token.SequenceEntryType && tk.Position.Column <= prev.Position.Column {
			// The parser would read what follows a lone dash as its item.
			at := *prev.Position
			at.Column++
			kept.Add(token.New("null", " null", &at))
		}
		kept.Add(tk) // links tk to its neighbours
		if err := r.checkToken(tk, &shape); err != nil {
			return nil, err
		}
		prev = tk
	}
	return kept, nil
}

func isPlain(tk *token.Token) bool { return tk.Indicator == token.NotIndicator }

// rejoin mends plain text in brackets, and returns how many tokens of rest it took. The
// scanner cuts it at the end of a line and, in a list within braces, at the colon of 09:30.
func rejoin(text *token.Token, rest token.Tokens, inList bool) (taken int) {
	isColon := func(i int) bool { return i < len(rest) && rest[i].Type == token.MappingValueType }
	var more strings.Builder
	for line := text.Position.Line; taken < len(rest); taken++ {
		next := rest[taken]
		if isPlain(next) && next.Position.Line > line && !isColon(taken+1) {
			more.WriteString(cmp.Or(strings.Repeat("\n", next.Position.Line-line-1), " "))
		} else if inList && isColon(taken) && taken+1 < len(rest) && isPlain(rest[taken+1]) && strings.HasPrefix(rest[taken+1].Origin, rest[taken+1].Value) {
			taken++
			next = rest[taken]
			more.WriteByte(':')
		} else {
			break
		}
		more.WriteString(next.Value)
		line = next.Position.Line
	}
	if taken > 0 {
		text.Type, text.Value = token.StringType, text.Value+more.String()
	}
	return taken
}

// checkPunctuation bounds the scanner's work, which cannot be stopped halfway:
// each mark yields two tokens at most.
func (r *reader) checkPunctuation(text string) error {
	if len(text) <= maxTokens {
		return nil
	}
	marks := 0
	for _, mark := range "[]{},:-?&*!#|>%'\"\n" {
		marks += strings.Count(text, string(mark))
	}
	if marks > maxTokens {
		return tooLarge(r.start())
	}
	return nil
}

func (r *reader) checkToken(tk *token.Token, shape *nesting) error {
	switch tk.Type {
	case token.TagType:
		return r.pos(tk).Errorf(
			"tags como %q não são aceitas; se for texto, ponha-o entre aspas",
			"tags such as %q are not supported; if it is text, put it in quotes", excerpt(tk.Value))
	case token.StringType, token.DoubleQuoteType:
		// The scanner drops a tab, or in double quotes what follows it.
		if strings.Contains(tk.Origin, "\t") && !isBlockText(tk) && strings.Contains(strings.TrimSpace(tk.Origin), "\t") {
			return r.pos(tk).Errorf(
				"há uma tabulação neste texto; troque-a por um espaço ou use aspas simples",
				"this text holds a tab; replace it with a space, or use single quotes")
		}
	case token.MappingStartType, token.SequenceStartType:
		shape.openBracket(tk.Type == token.SequenceStartType)
	case token.MappingEndType, token.SequenceEndType:
		shape.closeBracket()
	case token.SequenceEntryType:
		shape.entry(tk.Position.Column, nil)
	case token.MappingKeyType:
		return r.pos(tk).Errorf(
			"chaves com ? não são aceitas; se for texto, ponha-o entre aspas",
			"keys marked with ? are not supported; if it is text, put it in quotes")
	case token.MappingValueType:
		prev := tk.Prev
		if prev == nil {
			break
		}
		if len(prev.Value) > maxKeyLength && utf8.RuneCountInString(prev.Value) > maxKeyLength {
			return r.pos(prev).Errorf(
				"esta chave passa de %d caracteres; se for texto com dois-pontos, ponha-o entre aspas",
				"this key is longer than %d characters; if it is text with a colon, put it in quotes", maxKeyLength)
		}
		if shape.entry(prev.Position.Column, prev) > MaxKeys {
			return tooManyKeys(r.pos(prev))
		}
	default:
	}
	if len(shape.levels) > MaxDepth {
		return tooDeep(r.pos(tk))
	}
	if shape.pathBytes += shape.pathLength(len(shape.levels)); shape.pathBytes > maxPathBytes {
		return r.pos(tk).Errorf(
			"há valores demais sob chaves tão longas; encurte-as ou divida o documento",
			"there are too many values under keys this long; shorten them, or split the document")
	}
	return nil
}

func isBlockText(tk *token.Token) bool {
	return tk.PreviousType() == token.LiteralType || tk.PreviousType() == token.FoldedType
}
