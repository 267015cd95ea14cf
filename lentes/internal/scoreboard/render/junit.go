package render

import (
	"cmp"
	"encoding/xml"
	"io"
	"strings"

	"example.com/lifecycle/lentes/internal/check"
	"example.com/lifecycle/lentes/internal/lens"
	"example.com/lifecycle/lentes/internal/scoreboard"
	"example.com/lifecycle/pkg/i18n"
)

type junitSuite struct {
	XMLName  xml.Name    `xml:"testsuite"`
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Cases    []junitCase `xml:"testcase"`
	Notes    string      `xml:"system-out,omitempty"`
}

type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	Failure *junitMessage `xml:"failure"`
	Error   *junitMessage `xml:"error"`
	Skipped *junitMessage `xml:"skipped"`
}

type junitMessage struct {
	Message string `xml:"message,attr"`
	Output  string `xml:",chardata"`
}

// JUnit prints a suite for each version and family. A failure that does not gate
// is a skipped test, so the report is red exactly when the exit code is.
func JUnit(w io.Writer, board *scoreboard.Board) error {
	// The root has no totals, since they would sum the families.
	root := xml.StartElement{Name: xml.Name{Local: "testsuites"}, Attr: []xml.Attr{{Name: xml.Name{Local: "name"}, Value: "lentes"}}}
	encoder := xml.NewEncoder(w)
	encoder.Indent("", "  ")
	_, err := io.WriteString(w, xml.Header)
	err = cmp.Or(err, encoder.EncodeToken(root))
	for _, l := range board.Lenses {
		for _, v := range l.Versions {
			for _, family := range []lens.Family{lens.Code, lens.Judge} {
				if err == nil && v.Tally(family).Total() > 0 {
					err = encoder.Encode(newSuite(l, v, family, board.Lang))
				}
			}
		}
	}
	return cmp.Or(err, encoder.EncodeToken(root.End()), encoder.EncodeToken(xml.CharData("\n")), encoder.Close())
}

func newSuite(l *scoreboard.Lens, v *scoreboard.Version, family lens.Family, lang i18n.Lang) junitSuite {
	suite := junitSuite{Name: l.ID + "/" + v.ID + "@" + v.Model + "/" + string(family), Notes: l.Remedy}
	if v.Sample {
		suite.Notes = strings.TrimSpace(sampleNote.In(lang) + "\n" + l.Remedy)
	}
	mustPass := false
	for _, lock := range v.Locks {
		if lock.Family == family && lock.Check == "" {
			mustPass = lock.Gates
		} else if lock.Family == family {
			suite.add("deve_falhar: "+lock.Check, lock.Status, lock.Gates, junitMessage{Message: lock.Detail})
		}
	}
	for _, c := range v.Cases {
		for _, r := range c.Checks {
			if r.Family == family {
				suite.add(c.ID+": "+r.Label, r.Status, mustPass, junitMessage{r.Detail, c.Output})
			}
		}
	}
	return suite
}

func (s *junitSuite) add(name string, status check.Status, gates bool, message junitMessage) {
	test := junitCase{Class: s.Name, Name: name}
	switch {
	case status == check.Error:
		test.Error, s.Errors = new(message), s.Errors+1
	case status == check.Fail && gates:
		test.Failure, s.Failures = new(message), s.Failures+1
	case status == check.Fail:
		test.Skipped, s.Skipped = new(message), s.Skipped+1
	}
	s.Tests, s.Cases = s.Tests+1, append(s.Cases, test)
}
