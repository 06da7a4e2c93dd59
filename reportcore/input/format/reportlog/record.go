package reportlog

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/go-faster/jx"
)

// record is one line, of any kind.
// Its raw fields point into the line, and are decoded only for a result that needs them.
type record struct {
	kind string

	nodeID, when, outcome, worker, realFile           string
	start, stop                                       time.Duration // since 1970
	duration                                          time.Duration
	wasXFail                                          *string
	location, longrepr, sections, comparison, subtest jx.Raw

	id, commit, rootdir, environment, host, lockedOn, reason string
	pid, tests, deselected, exitStatus                       int
	subset, maxfail, interrupted                             bool
}

func (r *record) decode(d *jx.Decoder) error {
	return d.ObjBytes(func(d *jx.Decoder, key []byte) (err error) {
		if d.Next() == jx.Null {
			return d.Null()
		}
		switch string(key) {
		case "$report_type":
			r.kind, err = text(d)
		case "nodeid":
			r.nodeID, err = text(d)
		case "when":
			r.when, err = text(d)
		case "outcome":
			r.outcome, err = text(d)
		case "start":
			r.start, err = seconds(d)
		case "stop":
			r.stop, err = seconds(d)
		case "duration":
			r.duration, err = seconds(d)
		case "wasxfail":
			r.wasXFail = new(string)
			*r.wasXFail, err = text(d)
		case "location":
			r.location, err = d.Raw()
		case "longrepr":
			r.longrepr, err = d.Raw()
		case "sections":
			r.sections, err = d.Raw()
		case "comparison":
			r.comparison, err = d.Raw()
		case "_subtest.context":
			r.subtest, err = d.Raw()
		case "worker_id":
			r.worker, err = text(d)
		case "real_file":
			r.realFile, err = text(d)
		case "id":
			r.id, err = text(d)
		case "commit":
			r.commit, err = text(d)
		case "locked_on":
			r.lockedOn, err = text(d)
		case "reason":
			r.reason, err = text(d)
		case "deselected":
			r.deselected, err = integer(d)
		case "interrupted":
			r.interrupted, err = boolean(d)
		case "rootdir":
			r.rootdir, err = text(d)
		case "environment":
			r.environment, err = text(d)
		case "host":
			r.host, err = text(d)
		case "pid":
			r.pid, err = integer(d)
		case "tests":
			r.tests, err = integer(d)
		case "exitstatus":
			r.exitStatus, err = integer(d)
		case "subset":
			r.subset, err = boolean(d)
		case "maxfail":
			r.maxfail, err = boolean(d)
		default:
			err = d.Skip()
		}
		return err
	})
}

var stringOrNaN = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`"(?:[^"\\]|\\.)*"|NaN|-?Infinity`)
})

// withoutNaN puts null for the numbers that Python writes and JSON lacks. A test can record one as a property.
func withoutNaN(line []byte) []byte {
	return stringOrNaN().ReplaceAllFunc(line, func(token []byte) []byte {
		if token[0] == '"' {
			return token
		}
		return []byte("null")
	})
}

// Any plugin can add fields to a report, so a value of another type is passed over, and costs no result.

func text(d *jx.Decoder) (string, error) {
	if d.Next() != jx.String {
		return "", d.Skip()
	}
	value, err := d.Str()
	return strings.ToValidUTF8(value, "\uFFFD"), err
}

func number(d *jx.Decoder) (float64, error) {
	if d.Next() == jx.Number {
		return d.Float64()
	}
	quoted, err := text(d)
	value, _ := strconv.ParseFloat(quoted, 64)
	return value, err
}

func integer(d *jx.Decoder) (int, error) {
	value, err := number(d)
	return int(int32(value)), err
}

func seconds(d *jx.Decoder) (time.Duration, error) {
	const most = 9e9 // what a Duration can hold
	value, err := number(d)
	if !(value >= 0 && value <= most) {
		return 0, err
	}
	return time.Duration(value * float64(time.Second)).Round(time.Microsecond), err
}
