package main

import (
	"cmp"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/internal/arch"
	"github.com/xeisa/xeisa/internal/catalog"
)

// A dump is a file of raw code, which is all that libiga64 reads.
type dump struct {
	name, path   string
	platform     decode.Platform
	code         []byte
	instructions int
}

// findDumps returns the raw dumps below a folder, largest first.
func findDumps(folder, platformName string) (dumps []dump, err error) {
	var given decode.Platform
	if platformName != "" {
		if given, err = arch.ParsePlatform(platformName); err != nil {
			return nil, err
		}
	}
	err = filepath.WalkDir(folder+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			if d, ok := readDump(path, cmp.Or(given, platformInPath(path))); ok {
				dumps = append(dumps, d)
			}
		}
		return err
	})
	if err == nil && len(dumps) == 0 {
		err = fmt.Errorf("%s has no raw dump whose platform can be told; try --platform", folder)
	}
	slices.SortStableFunc(dumps, func(a, b dump) int { return b.instructions - a.instructions })
	return dumps, err
}

func platformInPath(path string) decode.Platform {
	for _, element := range slices.Backward(strings.Split(path, string(filepath.Separator))) {
		for _, p := range arch.Platforms() {
			if element == p.String() {
				return p
			}
		}
	}
	return 0
}

func readDump(path string, p decode.Platform) (dump, bool) {
	set, err := catalog.Open([]string{path}, catalog.Options{Platform: p, CodeOnly: true})
	if err != nil || len(set.Kernels()) != 1 {
		return dump{}, false
	}
	k := set.Kernels()[0]
	if k.Err != nil || k.Format != catalog.Raw {
		return dump{}, false
	}
	code, err := k.Code()
	if err != nil {
		return dump{}, false
	}
	instructions, err := arch.Decoder(k.Platform).Count(code)
	return dump{k.Name, path, k.Platform, slices.Clone(code), instructions}, err == nil
}

// on returns the dumps of one platform.
func on(p decode.Platform, dumps []dump) []dump {
	return slices.DeleteFunc(slices.Clone(dumps), func(d dump) bool { return d.platform != p })
}

func totals(dumps []dump) (instructions, bytes int) {
	for _, d := range dumps {
		instructions, bytes = instructions+d.instructions, bytes+len(d.code)
	}
	return instructions, bytes
}

// perPlatform returns one command for each platform, with its dumps' paths at the end.
func perPlatform(dumps []dump, start ...string) (commands [][]string) {
	for _, p := range arch.Platforms() {
		var paths []string
		for _, d := range on(p, dumps) {
			paths = append(paths, d.path)
		}
		if paths != nil {
			commands = append(commands, slices.Concat(start, []string{p.String()}, paths))
		}
	}
	return commands
}
