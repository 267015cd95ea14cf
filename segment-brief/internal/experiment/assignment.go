package experiment

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/lifecycle/pkg/textfile"
)

// The arms of an export.
const (
	Treatment = "treatment"
	Holdout   = "holdout"
)

const (
	formatVersion = "1"
	maxFileSize   = 2 << 30
)

var header = []string{"customer_id", "arm", "journey", "assigned_on", "holdout", "journey_days", "version"}

// Split is the terms of a test, which every row of an export repeats.
type Split struct {
	Journey string
	Date    time.Time // what happens after this day counts as the result
	Holdout float64
	Days    int // how long the journey runs
}

// Arm places a person by a hash of their id and the journey's, so that no run, row order
// or change of audience moves anyone, and two journeys hold out different people.
func (s Split) Arm(id string) string {
	digest := sha256.Sum256([]byte(s.Journey + "\x00" + id))
	if float64(binary.BigEndian.Uint64(digest[:])>>11)/(1<<53) < s.Holdout {
		return Holdout
	}
	return Treatment
}

// Write prints as CSV the people that each yields, and counts them by arm.
func (s Split) Write(w io.Writer, each func(yield func(id string) error) error) (sizes map[string]int, err error) {
	out := csv.NewWriter(w)
	if err := out.Write(header); err != nil {
		return nil, err
	}
	sizes = map[string]int{}
	row := []string{"", "", asText(s.Journey), s.Date.Format(time.DateOnly), strconv.FormatFloat(s.Holdout, 'f', -1, 64), strconv.Itoa(s.Days), formatVersion}
	err = each(func(id string) error {
		row[0], row[1] = asText(id), s.Arm(id)
		sizes[row[1]]++
		return out.Write(row)
	})
	out.Flush()
	return sizes, errors.Join(err, out.Error())
}

// formulaStarts make a spreadsheet run a cell. The apostrophe is among them so that
// reading an export back is exact.
const formulaStarts = "=+-@\t\r'"

func asText(cell string) string {
	if cell != "" && strings.IndexByte(formulaStarts, cell[0]) >= 0 {
		return "'" + cell
	}
	return cell
}

// Assignment is an export, read back.
type Assignment struct {
	Split
	// HeldOut has every person, and says whether they are in the holdout.
	HeldOut map[string]bool
	Control int // how many are
}

// ReadAssignment reads an export, also after a spreadsheet has saved it again.
// dateOrder is "dmy", "mdy" or empty, for a date that the spreadsheet rewrote.
func ReadAssignment(path, dateOrder string) (*Assignment, error) {
	data, err := textfile.Read(path, maxFileSize)
	if err != nil {
		return nil, err
	}
	in, columns, err := readHeader(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	a := &Assignment{HeldOut: make(map[string]bool, bytes.Count(data, []byte("\n")))}
	cells, terms := make([]string, len(header)), []string(nil)
	for {
		record, err := in.Read()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		for i, column := range columns {
			if cells[i] = ""; column < len(record) {
				cells[i] = strings.TrimSpace(record[column])
			}
		}
		switch {
		case cells[0] == "" && cells[1] == "":
			continue
		case terms == nil:
			terms = slices.Clone(cells[2:])
			a.Split, err = readSplit(terms, dateOrder)
		case !slices.Equal(terms, cells[2:]):
			err = errors.New("this row is a total or from another export; read each export by itself, as it was written")
		}
		if err = cmp.Or(err, a.add(cells[0], cells[1])); err != nil {
			line, _ := in.FieldPos(0)
			return nil, fmt.Errorf("%s:%d: %w", path, line, err)
		}
	}
	if len(a.HeldOut) == 0 {
		return nil, fmt.Errorf("%s: the export holds nobody", path)
	}
	return a, nil
}

// readHeader reads past any title rows, and finds each of the export's columns.
func readHeader(data []byte) (in *csv.Reader, columns []int, err error) {
	in = csv.NewReader(bytes.NewReader(data))
	in.ReuseRecord, in.FieldsPerRecord = true, -1
	rest := data[max(0, bytes.Index(data, []byte(header[0]))):]
	if i := bytes.IndexAny(rest, ",;\t"); i >= 0 {
		in.Comma = rune(rest[i])
	}
	place := func(names []string, name string) int {
		return slices.IndexFunc(names, func(n string) bool { return strings.EqualFold(strings.TrimSpace(n), name) })
	}
	var names []string
	for err == nil && place(names, header[0]) < 0 {
		names, err = in.Read()
	}
	for _, name := range header {
		if columns = append(columns, place(names, name)); place(names, name) < 0 {
			return nil, nil, fmt.Errorf("there is no column %q; give the file that export wrote, or use --arm for another table", name)
		}
	}
	return in, columns, nil
}

func (a *Assignment) add(id, arm string) error {
	heldOut := strings.EqualFold(arm, Holdout)
	if !heldOut && !strings.EqualFold(arm, Treatment) {
		return fmt.Errorf("the arm %q is neither %s nor %s", arm, Treatment, Holdout)
	}
	if heldOut {
		a.Control++
	}
	before := len(a.HeldOut)
	if a.HeldOut[strings.TrimPrefix(id, "'")] = heldOut; len(a.HeldOut) == before {
		return fmt.Errorf("the id %q is listed twice; a spreadsheet may have rounded the ids, so use the file as export wrote it", id)
	}
	return nil
}

// readSplit reads the cells from "journey" on.
func readSplit(cells []string, dateOrder string) (s Split, err error) {
	if cells[4] != formatVersion {
		return s, fmt.Errorf("the export has format version %q, and this program reads %s; upgrade segment-brief", cells[4], formatVersion)
	}
	s.Journey = strings.TrimPrefix(cells[0], "'")
	if s.Holdout, err = strconv.ParseFloat(strings.Replace(cells[2], ",", ".", 1), 64); err != nil || !(s.Holdout > 0 && s.Holdout < 1) {
		return s, fmt.Errorf("the holdout %q is not a share between 0 and 1", cells[2])
	}
	if s.Days, err = strconv.Atoi(cells[3]); err != nil {
		return s, fmt.Errorf("journey_days %q is not a whole number", cells[3])
	}
	var dates []time.Time
	for order, layout := range map[string]string{"": "2006/1/2", "dmy": "2/1/2006", "mdy": "1/2/2006"} {
		if date, err := time.Parse(layout, strings.NewReplacer("-", "/", ".", "/").Replace(cells[1])); err == nil && (order == "" || dateOrder == "" || order == dateOrder) {
			dates = append(dates, date)
		}
	}
	if dates = slices.Compact(dates); len(dates) != 1 {
		return s, fmt.Errorf("cannot tell which day %q is; write it as 2025-03-31, or pass --date-order dmy or mdy", cells[1])
	}
	s.Date = dates[0]
	return s, nil
}
