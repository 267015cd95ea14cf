package yamldoc

import "github.com/goccy/go-yaml/token"

// nesting follows the open lists and mappings from tokens alone, because the
// parser is quadratic in both depth and keys.
type nesting struct {
	levels    []level
	brackets  int
	pathBytes int // summed over the tokens so far
}

type level struct {
	indent  int // twice the column, plus one for a list, which may share its key's column
	entries int
	square  bool // opened by [
	path    int  // the length of the keys down to its latest one
}

// pathLength returns the length of the keys above a depth.
func (s *nesting) pathLength(depth int) int {
	if depth == 0 {
		return 0
	}
	return s.levels[depth-1].path
}

func (s *nesting) inBracketList() bool {
	return s.brackets > 0 && s.levels[len(s.levels)-1].square
}

func (s *nesting) openBracket(square bool) {
	s.brackets++
	s.levels = append(s.levels, level{square: square, path: s.pathLength(len(s.levels))})
}

func (s *nesting) closeBracket() {
	if s.brackets == 0 {
		return
	}
	s.brackets--
	for s.levels[len(s.levels)-1].indent != 0 {
		s.levels = s.levels[:len(s.levels)-1]
	}
	s.levels = s.levels[:len(s.levels)-1]
}

// entry counts a key, or with nil a dash, and returns how many its collection now has.
func (s *nesting) entry(column int, key *token.Token) int {
	indent := 2 * max(column, 1)
	if key == nil {
		indent++
	} else if s.brackets > 0 {
		indent = 0 // inside brackets a key's column means nothing
	}
	for len(s.levels) > 0 && s.levels[len(s.levels)-1].indent > indent {
		s.levels = s.levels[:len(s.levels)-1]
	}
	if len(s.levels) == 0 || s.levels[len(s.levels)-1].indent < indent {
		s.levels = append(s.levels, level{indent: indent})
	}
	top := &s.levels[len(s.levels)-1]
	top.entries++
	if top.path = s.pathLength(len(s.levels) - 1); key != nil {
		top.path += len(key.Value)
	}
	return top.entries
}
