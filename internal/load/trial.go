package load

import (
	"errors"

	"github.com/xeisa/xeisa/decode"
)

func decodeAs(p decode.Platform, _ []byte) (*decode.Kernel, error) {
	return nil, errors.New("no decoder for " + p.String())
}

// trial is how well each platform explains some code.
type trial struct{ tail int }

func try([]byte) trial               { return trial{} }
func (trial) best() platformSet      { return allPlatforms }
func (trial) agree(platformSet) bool { return false }
func (trial) mayBeCode() bool        { return true }
func (trial) plainlyCode() bool      { return true }
