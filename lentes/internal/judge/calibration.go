package judge

import (
	"strconv"
	"strings"

	"example.com/lifecycle/lentes/internal/sheet"
	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/stats"
	"example.com/lifecycle/pkg/textfile"
	"example.com/lifecycle/pkg/yamldoc"
)

// Calibration is how far a judge agrees with labels. A figure that is undefined is nil.
type Calibration struct {
	N         int             `json:"n"`
	Unparsed  int             `json:"unparsed"` // labelled, with no verdict; in no other figure
	Agreement *float64        `json:"agreement"`
	Kappa     *float64        `json:"kappa"`
	KappaLow  *float64        `json:"kappa_low"`
	KappaHigh *float64        `json:"kappa_high"`
	Reason    string          `json:"reason,omitempty"` // why kappa is undefined, in English
	Confusion stats.Confusion `json:"confusion"`
}

// Calibrate works out the figures for a table of verdicts against labels.
func Calibrate(table stats.Confusion, unparsed int) Calibration {
	c := Calibration{N: table.N(), Unparsed: unparsed, Confusion: table}
	if c.N > 0 {
		c.Agreement = new(table.Agreement().Rate())
	}
	if kappa, interval, err := table.Kappa(); err != nil {
		c.Reason = err.Error()
	} else {
		c.Kappa, c.KappaLow, c.KappaHigh = &kappa, &interval.Low, &interval.High
	}
	return c
}

// Summary gives kappa with its interval, or why there is none.
func (c Calibration) Summary() i18n.Message {
	switch {
	case c.N == 0:
		return i18n.M("indefinido: nenhum caso tem rótulo e veredito", "undefined: no case has both a label and a verdict")
	case c.Kappa == nil:
		return i18n.M("indefinido: rótulos e vereditos são todos iguais, e o acaso explica a concordância", "undefined: all labels and verdicts are the same, so chance explains the agreement")
	}
	return i18n.M("%.3f (IC 95%%: %.3f a %.3f)", "%.3f (95%% CI: %.3f to %.3f)", *c.Kappa, *c.KappaLow, *c.KappaHigh)
}

// Labelled is a calibration from a file, with the rows that deserve a second look.
type Labelled struct {
	Calibration
	UnparsedIDs  []string `json:"unparsed_ids"`
	DisagreedIDs []string `json:"disagreed_ids"`
}

// ReadLabels calibrates from a CSV file with the columns id, human and judge.
func ReadLabels(path string) (Labelled, error) {
	table, err := sheet.Read(path, "id", "human", "judge")
	if err != nil {
		return Labelled{}, err
	}
	result := Labelled{UnparsedIDs: []string{}, DisagreedIDs: []string{}}
	var confusion stats.Confusion
	lines := map[string]int{}
	for _, row := range table.Rows {
		id, label, verdict := table.Cell(row, "id"), table.Cell(row, "human"), table.Cell(row, "judge")
		if first, taken := lines[id]; taken {
			return result, row.Pos.Errorf("o id %q já está na linha %s", "the id %q is already on line %s", id, strconv.Itoa(first))
		}
		lines[id] = row.Pos.Line
		human, err := readLabel(row.Pos, "human", label)
		if err != nil {
			return result, err
		}
		if isNoVerdict(verdict) {
			result.UnparsedIDs = append(result.UnparsedIDs, id)
			continue
		}
		judge, err := readLabel(row.Pos, "judge", verdict)
		if err != nil {
			return result, err
		}
		if confusion.Add(human, judge); human != judge {
			result.DisagreedIDs = append(result.DisagreedIDs, id)
		}
	}
	result.Calibration = Calibrate(confusion, len(result.UnparsedIDs))
	return result, nil
}

func readLabel(at yamldoc.Pos, column, cell string) (bool, error) {
	switch strings.TrimSuffix(textfile.Fold(cell), ".") {
	case "pass", "passed", "passa", "passou", "aprovado", "true", "verdadeiro", "yes", "y", "sim", "s", "1", "1.0", "1,0":
		return true, nil
	case "fail", "failed", "falha", "falhou", "reprovado", "false", "falso", "no", "n", "nao", "0", "0.0", "0,0":
		return false, nil
	}
	return false, at.Errorf("%s deve ser pass ou fail, e é %q", "%s must be pass or fail, and is %q", column, cell)
}

func isNoVerdict(cell string) bool {
	switch textfile.Fold(cell) {
	case "", "-", "error", "erro", "unparsed", "null", "none", "na", "n/a", "#n/a", "#n/d", "nan":
		return true
	}
	return false
}
