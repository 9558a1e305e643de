package compat

import (
	"bytes"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/xeisa/xeisa/internal/campaign"
)

// A desk is a folder away from the checkout, with the installed programs and their inputs.
type desk struct{ bin, dir string }

func TestInstalledPrograms(t *testing.T) {
	list(t, "./...") // so that any change to the source runs this again
	d := desk{t.TempDir(), t.TempDir()}
	t.Setenv("GOBIN", d.bin)
	goTool(t, "install", "./cmd/...")
	d.layInputs(t)
	t.Run("commands", d.testCommands)
	t.Run("json", d.testJSON)
}

// run runs a command line, split at blanks.
func (d desk) run(t *testing.T, line string) (stdout []byte, status int) {
	t.Helper()
	words := strings.Fields(line)
	c := exec.Command(filepath.Join(d.bin, words[0]), words[1:]...)
	c.Dir = d.dir
	stdout, err := c.Output()
	if c.ProcessState == nil {
		t.Fatal(err)
	}
	return stdout, c.ProcessState.ExitCode()
}

// exits are the command lines whose exit codes are recorded.
var exits = []string{
	"xeisa --version", "xeisa no-such-command", "xeisa dis --no-such-flag",
	"xeisa dis zebin.bin", "xeisa dis -p xe2 undecodable.bin", "xeisa dis missing.bin",
	"xeisa dis --format dot zebin.bin", "xeisa dis --format text zebin.bin", "xeisa dis --format html zebin.bin",
	"xeisa diff zebin.bin zebin.bin", "xeisa diff -p xe2 waits.bin no-wait.bin", "xeisa diff zebin.bin missing.bin",
	"xeisa diff --format markdown zebin.bin zebin.bin", "xeisa diff --format html zebin.bin zebin.bin",
	"xeisa diff -p xe2 --fail-on hazards waits.bin no-wait.bin", "xeisa diff -p xe2 --fail-on hazards no-wait.bin waits.bin",
	"xeisa diff --fail-on changed,any,numerics,hazards,spills,registers,instructions=5% zebin.bin zebin.bin",
	"xeisa diff -p xe2 --fail-on none waits.bin no-wait.bin",
	"xeisa stats zebin.bin", "xeisa stats missing.bin",
	"xeisa check -p xe2 waits.bin", "xeisa check -p xe2 no-wait.bin", "xeisa check missing.bin",
	"xeisa explain -p xe2 " + movWord, "xeisa explain -p xe2 " + undecodableWord, "xeisa explain -p xe2 not-hex",
	"xeisa run reverse/launch.yaml", "xeisa run reverse/launch.yaml reverse/racy.bin", "xeisa run --max-steps 9 reverse/launch.yaml", "xeisa run missing.yaml",
	"xefuzz --version", "xefuzz verify missing.bin", "xefuzz run --iga missing.so",
}

func (d desk) testCommands(t *testing.T) {
	command := regexp.MustCompile(`(?m)^  ([a-z]+)  +\w`)
	flag := regexp.MustCompile(`(?m)^  (?:(-\w), |    )(--[\w-]+)( \w)?`)
	found := facts{}
	for _, program := range []string{"xeisa", "xefuzz"} {
		help, _ := d.run(t, program+" --help")
		for _, c := range command.FindAllStringSubmatch(string(help), -1) {
			name := program + " " + c[1]
			help, _ := d.run(t, name+" --help")
			for _, f := range flag.FindAllStringSubmatch(string(help), -1) {
				value := ""
				if f[3] != "" {
					value = " VALUE"
				}
				found["flag: "+name+" "+f[2]+value] = true
				if f[1] != "" {
					found["flag: "+name+" "+f[1]+" for "+f[2]] = true
				}
			}
		}
	}
	for _, line := range exits {
		_, status := d.run(t, line)
		found[fmt.Sprintf("exit %d: %s", status, line)] = true
	}
	found.check(t, "commands.txt")
}

// The files in testdata/findings are as xefuzz wrote them. Add one when the format grows, and never edit any.
func TestStoredFindingsOpen(t *testing.T) {
	paths, _ := filepath.Glob("testdata/findings/*")
	if paths == nil {
		t.Fatal("no stored findings")
	}
	for _, path := range paths {
		content := read(t, path)
		saved, err := campaign.ReadFindings(bytes.NewReader(content))
		if err != nil || len(saved.Cases) == 0 || len(saved.Runs)+len(saved.Cases) != bytes.Count(content, []byte("\n")) {
			t.Errorf("%s: read %+v, error %v", path, saved, err)
		}
	}
}
