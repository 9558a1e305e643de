package main

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/xeisa/xeisa/decode"
	"github.com/xeisa/xeisa/fuzz"
	"github.com/xeisa/xeisa/internal/arch"
	"github.com/xeisa/xeisa/internal/catalog"
	"github.com/xeisa/xeisa/internal/command"
	"github.com/xeisa/xeisa/internal/plain"
)

func offerPlatforms(cmd *cobra.Command) { command.Offer(cmd, "platform", arch.PlatformNames()...) }

// parsePlatform gives 0 for no name.
func parsePlatform(name string) (decode.Platform, error) {
	if name == "" {
		return 0, nil
	}
	p, err := arch.ParsePlatform(name)
	if _, unknown := errors.AsType[*arch.UnknownPlatformError](err); unknown {
		if near := plain.Suggest(name, arch.PlatformNames()); near != "" {
			return 0, command.Usagef("unknown platform %q; did you mean %q?", name, near)
		}
	}
	return p, err
}

// parsePlatforms gives every platform for no names.
func parsePlatforms(names []string) ([]decode.Platform, error) {
	var platforms []decode.Platform
	for _, name := range names {
		p, err := parsePlatform(name)
		if err != nil {
			return nil, err
		}
		platforms = append(platforms, p)
	}
	if len(names) == 0 || slices.Contains(platforms, 0) {
		return arch.Platforms(), nil
	}
	slices.Sort(platforms)
	return slices.Compact(platforms), nil
}

// openKernels finds the kernels at paths, and says how it chose their platform.
func openKernels(cmd *cobra.Command, paths []string, options catalog.Options) (*catalog.Set, error) {
	options.Stdin, options.CodeOnly = cmd.InOrStdin(), true
	set, err := catalog.Open(paths, options)
	if err != nil {
		return nil, err
	}
	for _, note := range set.Notes {
		command.Notef(cmd, "%s", note)
	}
	return set, nil
}

// realWords gathers the words of the kernels at paths.
func realWords(cmd *cobra.Command, paths []string, platforms []decode.Platform) (map[decode.Platform][]fuzz.Word, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	var options catalog.Options
	if len(platforms) == 1 {
		options.Platform = platforms[0]
	}
	set, err := openKernels(cmd, paths, options)
	if err == nil {
		err = set.Err()
	}
	if err != nil {
		return nil, err
	}
	words := map[decode.Platform][]fuzz.Word{}
	for _, found := range set.Kernels() {
		k, err := found.Decode()
		if err != nil {
			return nil, err
		}
		words[k.Platform] = append(words[k.Platform], wordsOf(k)...)
	}
	return words, nil
}

func wordsOf(k *decode.Kernel) []fuzz.Word {
	words := make([]fuzz.Word, len(k.Instructions))
	for i := range words {
		words[i] = fuzz.Word(k.Instructions[i].Raw)
	}
	return words
}
