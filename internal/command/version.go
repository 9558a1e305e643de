package command

import (
	"fmt"
	"runtime"
	"runtime/debug"
)

// version is set for a release with
// -ldflags "-X github.com/xeisa/xeisa/internal/command.version=v1.2.3".
var version string

// buildVersion describes this build: its release or commit, and its toolchain.
func buildVersion() string {
	v := version
	if info, ok := debug.ReadBuildInfo(); ok && v == "" {
		v = info.Main.Version
	}
	if v == "" || v == "(devel)" {
		v = "devel"
	}
	return fmt.Sprintf("%s (%s %s/%s)", v, runtime.Version(), runtime.GOOS, runtime.GOARCH)
}
