package campaign

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/fuzz"
)

// Finding is a group of disagreements with one opcode and the same fields at
// fault, and the smallest word found to show it.
type Finding struct {
	Trial
	Opcode   string
	AtFault  []string  // names of the encoding's fields
	Original fuzz.Word // before shrinking
	Count    int       // of words in the group
}

// Title names the group.
func (f *Finding) Title() string {
	title := fmt.Sprintf("%v %s: %s", f.Platform, f.Opcode, f.Dispute)
	if len(f.AtFault) > 0 {
		title += ", at " + strings.Join(f.AtFault, ", ")
	}
	return title
}

// A findings file has a JSON object a line, and each line states the format's
// version, so that files may be concatenated. A run writes its heading first.
const (
	formatVersion = 1
	formatMagic   = `{"xefuzz":`
	fileInFolder  = "findings.jsonl"
)

type record struct {
	Version int      `json:"xefuzz"`
	Run     *Heading `json:"run,omitempty"`

	Platform  string   `json:"platform,omitempty"`
	Word      string   `json:"word,omitempty"`
	Original  string   `json:"original,omitempty"`
	Opcode    string   `json:"opcode,omitempty"`
	Dispute   Dispute  `json:"dispute,omitempty"`
	AtFault   []string `json:"fields,omitempty"`
	Subject   Reading  `json:"subject,omitzero"`
	Reference Reading  `json:"reference,omitzero"`
}

// Heading says which run the findings after it come from.
type Heading struct {
	Subject   string `json:"subject"`
	Reference string `json:"reference"`
	Seed      int64  `json:"seed"`
	Shard     string `json:"shard"`
}

// Journal saves findings as they come.
type Journal struct{ file *os.File }

// OpenJournal adds a run to the findings file at path, or in the folder at
// path. It refuses a file that holds anything else.
func OpenJournal(path string, run Heading) (*Journal, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() || strings.HasSuffix(filepath.ToSlash(path), "/") {
		path = filepath.Join(path, fileInFolder)
	}
	if info, err := os.Stat(path); err == nil && info.Size() > 0 && !IsFindingsFile(path) {
		return nil, fmt.Errorf("%s exists and is not a findings file; choose another name", path)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return nil, err
	}
	j := &Journal{file}
	if err := j.write(record{Run: &run}); err != nil {
		return nil, errors.Join(err, j.Close())
	}
	return j, nil
}

// Path returns the file's name.
func (j *Journal) Path() string { return j.file.Name() }

// Close closes the file.
func (j *Journal) Close() error { return j.file.Close() }

// Save writes a finding, unbuffered.
func (j *Journal) Save(f *Finding) error {
	return j.write(record{
		Platform: f.Platform.String(), Word: f.Word.String(), Original: f.Original.String(),
		Opcode: f.Opcode, Dispute: f.Dispute, AtFault: f.AtFault, Subject: f.Subject, Reference: f.Reference,
	})
}

func (j *Journal) write(r record) error {
	r.Version = formatVersion
	encoder := json.NewEncoder(j.file)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(r)
}

// IsFindingsFile tells a findings file by its content.
func IsFindingsFile(path string) bool {
	if info, err := os.Stat(path); err != nil || info.Mode().Type()&fs.ModeType != 0 {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start := make([]byte, len(formatMagic))
	_, err = io.ReadFull(file, start)
	return err == nil && string(start) == formatMagic
}

// Saved is the content of a findings file.
type Saved struct {
	Runs  []Heading
	Cases []Case
}

// Case is a saved word.
type Case struct {
	Line     int
	Platform decode.Platform
	Word     fuzz.Word
}

// ReadFindings parses a findings file.
func ReadFindings(r io.Reader) (Saved, error) {
	var saved Saved
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, 16*longestAnswer)
	for n := 1; lines.Scan(); n++ {
		if err := saved.add(n, bytes.TrimSpace(lines.Bytes())); err != nil {
			return saved, fmt.Errorf("line %d: %w", n, err)
		}
	}
	return saved, lines.Err()
}

func (s *Saved) add(n int, line []byte) error {
	if len(line) == 0 {
		return nil
	}
	var r record
	err := json.Unmarshal(line, &r)
	switch {
	case r.Version > formatVersion:
		return fmt.Errorf("format version %d needs a newer xefuzz", r.Version)
	case err != nil:
		return fmt.Errorf("not a finding: %w", err)
	case r.Run != nil:
		s.Runs = append(s.Runs, *r.Run)
		return nil
	}
	p, word, err := parseCase(r.Platform, r.Word)
	if err == nil {
		s.Cases = append(s.Cases, Case{n, p, word})
	}
	return err
}
