package journey

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/goccy/go-yaml"

	"example.com/lifecycle/pkg/lazy"
)

// Marshal writes journeys as YAML documents that [Parse] reads back unchanged.
func Marshal(journeys ...*Journey) []byte {
	var out bytes.Buffer
	for i, j := range journeys {
		if i > 0 {
			out.WriteString("---\n")
		}
		writeMapping(&out, journeyKeys().write(j), "", "")
	}
	return out.Bytes()
}

// raw is a value that is already YAML.
type raw string

// writeMapping lays out block YAML whose keys and values are already quoted.
func writeMapping(out *bytes.Buffer, mapping yaml.MapSlice, first, indent string) {
	if len(mapping) == 0 {
		out.WriteString(first + "{}\n")
	}
	for _, item := range mapping {
		fmt.Fprintf(out, "%s%s:", first, item.Key)
		first = indent
		switch value := item.Value.(type) {
		case yaml.MapSlice:
			out.WriteByte('\n')
			writeMapping(out, value, indent+"  ", indent+"  ")
		case []yaml.MapSlice:
			out.WriteByte('\n')
			for _, element := range value {
				writeMapping(out, element, indent+"  - ", indent+"    ")
			}
		default:
			fmt.Fprintf(out, " %v\n", value)
		}
	}
}

var (
	plainText = lazy.Regexp(`^[\pL_]([ :]?[\pL\pN_.@/=()+-])*$`)
	plainData = lazy.Regexp(`^(true|false|-?(0|[1-9]\d*)(\.\d*[1-9])?)$`)
)

// quote writes text so that any YAML reader, of version 1.1 too, takes it as text.
func quote(text string) raw {
	switch strings.ToLower(text) {
	case "y", "n", "yes", "no", "on", "off", "true", "false", "null":
	default:
		if plainText().MatchString(text) {
			return raw(text)
		}
	}
	return raw(strconv.Quote(strings.ToValidUTF8(text, "\uFFFD")))
}

// literal is quote for a filter's value, where a number or a flag stays bare.
func literal(text string) raw {
	if plainData().MatchString(text) {
		return raw(text)
	}
	return quote(text)
}

func writeText(text string) any { return when(text != "", quote(text)) }

func writeNumber(x float64) raw { return raw(strconv.FormatFloat(x, 'f', -1, 64)) }

func writeList(items []string, write func(string) raw) raw {
	written := make([]string, len(items))
	for i, item := range items {
		written[i] = string(write(item))
	}
	return raw("[" + strings.Join(written, ", ") + "]")
}

// appendUnique numbers a name that is taken, since a mapping cannot repeat a key.
func appendUnique(mapping yaml.MapSlice, name string, value any) yaml.MapSlice {
	key := quote(name)
	for n := 2; slices.ContainsFunc(mapping, func(item yaml.MapItem) bool { return item.Key == key }); n++ {
		key = quote(name + " " + strconv.Itoa(n))
	}
	return append(mapping, yaml.MapItem{Key: key, Value: value})
}
