package onednn

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/xeisa/xeisa/internal/plain"
	"github.com/xeisa/xeisa/internal/textfile"
)

// maxLogLine is far above oneDNN's longest line. Longer ones are other output.
const maxLogLine = 64 << 10

// lineReader finds the records in a log's lines. It joins those that a
// terminal has wrapped, and keeps those of each MPI rank apart.
type lineReader struct {
	all          *logParser
	ranks        map[string]*logParser // by the prefix of a line that starts a run
	first        *logParser
	withoutRank  bool // some record belongs to none
	records, cut int

	open, openPrefix string // a record that its line did not finish
}

// ParseLog returns nil if the text has no line of oneDNN's.
func ParseLog(path string, text io.Reader) (*Log, error) {
	r := lineReader{all: newLogParser(), ranks: map[string]*logParser{}}
	lines := bufio.NewScanner(textfile.AsUTF8(text))
	lines.Buffer(nil, 2*maxLogLine)
	lines.Split(splitLines)
	for lines.Scan() {
		r.addLine(lines.Bytes())
	}
	if lines.Err() != nil || r.records == 0 {
		return nil, lines.Err()
	}
	log := r.result() // a last record that is still open is where the run was stopped
	log.Path = path
	return log, nil
}

// splitLines ends a line at either kind of line end, or at the longest length.
func splitLines(data []byte, atEOF bool) (advance int, line []byte, _ error) {
	if end := bytes.IndexAny(data, "\r\n"); end >= 0 {
		return end + 1, data[:end], nil
	}
	if len(data) >= maxLogLine || atEOF && len(data) > 0 {
		return len(data), data, nil
	}
	return 0, nil, nil
}

// addLine reads the records of a line. Anything may come before one, such as
// a timestamp, another thread's output or another record.
func (r *lineReader) addLine(line []byte) {
	if !bytes.Contains(line, []byte("_verbose,")) {
		if r.open != "" && len(line) > 0 {
			r.continueRecord(string(line))
		}
		return
	}
	parts := strings.Split(strings.ReplaceAll(string(line), "dnnl_verbose,", LogMarker), LogMarker)
	prefix := strings.TrimSuffix(parts[0], "one")
	for _, text := range parts[1:] {
		r.records++
		r.dropOpen()
		if record := parseRecord(text); record.isCut() {
			r.open, r.openPrefix = text, prefix
		} else {
			r.add(prefix, record)
		}
	}
}

// continueRecord takes a line for the rest of the open record, if that then ends in a time as it should.
func (r *lineReader) continueRecord(line string) {
	// A line with a prefix of its own is other output, or was wrapped before it got one.
	if mark := strings.TrimSpace(r.openPrefix); len(r.open) > maxLogLine || mark != "" && strings.HasPrefix(line, mark[:min(len(mark), 3)]) {
		r.dropOpen()
		return
	}
	r.open += line
	record := parseRecord(r.open)
	if record.isCut() {
		return
	}
	if len(record.fields) > 0 {
		time := record.fields[len(record.fields)-1]
		if _, err := strconv.ParseFloat(time+"0", 64); err == nil || record.operation == "info" {
			r.add(r.openPrefix, record)
			r.open = ""
		}
	}
	r.dropOpen()
}

func (r *lineReader) dropOpen() {
	if r.open != "" {
		r.open, r.cut = "", r.cut+1
	}
}

// rankInPrefix is how launchers mark a rank's lines: [3], [1,3]<stdout>:, [rank3]: or 3: at the end.
var rankInPrefix = regexp.MustCompile(`\[[a-z ]*\d+(,\d+)?\]|(^|\s)\d+:\s*$`)

// add gives a record to the whole log and to its rank. A prefix counts as a
// rank only if a run starts with it, which a timestamp or a line number does once at most.
func (r *lineReader) add(prefix string, record record) {
	const mostRanks = 4096
	if r.all.add(record); r.withoutRank {
		return
	}
	if prefix != "" {
		if rank := rankInPrefix.FindString(prefix); rank != "" {
			prefix = rank
		}
	}
	if r.ranks[prefix] == nil && record.startsRun() && prefix != "" && len(r.ranks) < mostRanks {
		if r.ranks[prefix] = newLogParser(); r.first == nil {
			r.first = r.ranks[prefix]
		}
	}
	if rank := r.ranks[prefix]; rank != nil {
		rank.add(record)
	} else {
		r.withoutRank = true
	}
}

// result returns what the log supports. Ranks write the same names of dumps, so one stands for all if they make the same kernels.
func (r *lineReader) result() *Log {
	log := r.all.finish()
	if len(r.ranks) > 1 && !r.withoutRank {
		for _, rank := range r.ranks {
			rank.finish()
		}
		first := r.first.Log
		for _, other := range r.ranks {
			if !slices.Equal(other.creations, first.creations) || !slices.Equal(other.executed, first.executed) {
				return log.withoutLabels(fmt.Sprintf("its %d ranks run different primitives", len(r.ranks)), "give each rank a folder and a log of its own")
			}
		}
		first.Devices, first.Note = log.Devices, fmt.Sprintf("%d ranks run the same primitives; the counts of runs are the first one's", len(r.ranks))
		log = first
	}
	const few = 100 // one in so many may be another thread's doing
	switch cut := plain.Count(r.cut, "line") + " cut short or wrapped"; {
	case r.cut*few > r.records:
		return log.withoutLabels("it has "+cut, "send the output straight to a file")
	case r.cut > 0:
		log.incomplete, log.Note = true, "it has "+cut+", so labels are guesses"
	case log.runs > 1:
		log.Note = fmt.Sprintf("it holds %d runs, or ranks without a prefix, so labels are few and guesses", log.runs)
	}
	return log
}

func (l *Log) withoutLabels(cause, cure string) *Log {
	return &Log{Devices: l.Devices, Note: "no labels, since " + cause + "; " + cure}
}
