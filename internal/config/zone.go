package config

import (
	"regexp"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // Windows and small containers have no zone files

	"github.com/plumb-agent/plumb/internal/yamlfile"
)

var (
	zoneOffset  = regexp.MustCompile(`^(?i:UTC|GMT)? ?([+-])(0?\d|1[0-4])(?::?([0-5]\d))?$`)
	zoneInitial = regexp.MustCompile(`(?:^|[/_-])[a-z]`)
)

func (s *Settings) readTimeZone(root yamlfile.Node) (err error) {
	s.TimeZone, err = TimeZone(root.Key("time_zone"))
	return err
}

// TimeZone reads a zone's name or offset. It gives nil if none is written.
func TimeZone(node yamlfile.Node) (*time.Location, error) {
	var name string
	if err := node.Decode(&name); err != nil || name == "" {
		return nil, err
	}
	if zone := findZone(strings.TrimSpace(name)); zone != nil {
		return zone, nil
	}
	return nil, node.Errorf("unknown time zone %q; write a name such as Asia/Shanghai or UTC, or an offset such as +08:00", name)
}

func findZone(name string) *time.Location {
	if match := zoneOffset.FindStringSubmatch(name); match != nil {
		hours, _ := strconv.Atoi(match[2])
		minutes, _ := strconv.Atoi(match[3]) // none is zero
		seconds := hours*3600 + minutes*60
		if match[1] == "-" {
			seconds = -seconds
		}
		return time.FixedZone(time.Time{}.In(time.FixedZone("", seconds)).Format("-07:00"), seconds)
	}
	titled := zoneInitial.ReplaceAllStringFunc(strings.ToLower(strings.ReplaceAll(name, " ", "_")), strings.ToUpper)
	for _, spelling := range []string{name, titled, strings.ToUpper(name)} {
		if zone, err := time.LoadLocation(spelling); err == nil {
			return zone
		}
	}
	return nil
}
