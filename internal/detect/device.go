package detect

import (
	"fmt"
	"strings"

	"github.com/xeisa/xeisa/internal/arch"
	"github.com/xeisa/xeisa/internal/container"
	"github.com/xeisa/xeisa/internal/onednn"
)

// OfLogs returns the platforms that several logs allow between them, and the log that says so.
func OfLogs(logs []*onednn.Log) (set arch.Set, witness string, err error) {
	for _, log := range logs {
		s, w, refused := hardware(log)
		if s != 0 {
			set, witness = set|s, w
		}
		if refused != nil {
			err = refused
		}
	}
	if set != 0 {
		err = nil
	}
	return set, witness, err
}

// hardware returns the platforms of the log's devices. It is an error if all
// of them are known to be other hardware.
func hardware(l *onednn.Log) (set arch.Set, witness string, err error) {
	var named, others []string
	for _, device := range l.Devices {
		p, refused := arch.OfDevice(device)
		switch {
		case refused != nil:
			others, err = append(others, device), refused
		case p == 0:
			return 0, "", nil // the run may have used this one
		default:
			set, named = set|arch.Only(p), append(named, device)
		}
	}
	if set == 0 && err != nil {
		return 0, "", &container.Refusal{
			Cause: fmt.Sprintf("%v, going by %s (%s)", err, l.Path, others[0]),
			Cure:  "if that log is from another run, give the platform with -p",
		}
	}
	return set, fmt.Sprintf("%s (%s)", l.Path, strings.Join(named, ", ")), nil
}
