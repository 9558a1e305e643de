// Conformance tests the emulator against PoCL. It writes OpenCL C programs,
// compiles them with Intel's ocloc, runs them in the emulator with every check,
// and prints each result that differs, each finding and all that is not
// modelled. docs/running.md has the method and the figures.
package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/spf13/pflag"
)

func main() {
	log.SetFlags(0)
	cache, _ := os.UserCacheDir()
	var s store
	pflag.StringVar(&s.dir, "store", filepath.Join(cache, "xeisa-conformance"), "the `folder` that keeps builds and answers")
	pflag.StringVar(&s.compilers, "compilers", filepath.Join(cache, "ocloc"), "the `folder` of ocloc-new and ocloc-old; if empty, run only what is stored")
	count := pflag.Int("random", 1000, "how many random programs")
	builds := pflag.Int("builds", 1, "how many builds of each program")
	only := pflag.String("run", "", "only the builds whose PROGRAM.BUILD matches this `regexp`")
	export := pflag.String("export", "", "run nothing, and write each program to this `folder` with a launch for xeisa run")
	pack := pflag.String("pack", "", "run the sample that the tests use, and write it to this `file`")
	pflag.Parse()
	wanted, err := regexp.Compile(*only)
	if err = errors.Join(err, os.MkdirAll(s.dir, 0o755)); err != nil {
		log.Fatal(err)
	}
	groups := [][]*program{sweep(), randomPrograms(*count)}
	if *pack != "" {
		groups = [][]*program{sample()}
	}
	agreed := true
	for _, programs := range groups {
		t := tally{store: &s, builds: *builds, report: func(line string) { fmt.Println(line) }}
		for _, p := range programs {
			builds := slices.DeleteFunc(p.builds(), func(b build) bool { return !wanted.MatchString(p.name + "." + b.String()) })
			if len(builds) > 0 && *export != "" {
				if err := p.export(*export); err != nil {
					log.Fatal(err)
				}
			} else if len(builds) > 0 {
				t.try(p, builds)
			}
		}
		if agreed = agreed && t.troubles == 0; t.kernels > 0 {
			fmt.Printf("%d kernels with %d cases: %d of %d runs agree; the compiler refused %d other builds\n", t.kernels, t.cases, t.agreeing, t.runs, t.refused)
		}
	}
	if *pack != "" {
		if err := s.pack(*pack); err != nil {
			log.Fatal(err)
		}
	}
	if !agreed {
		os.Exit(1)
	}
}

// sample returns the programs whose first build is stored for the tests:
// every third of each template's, and the first random ones.
func sample() (programs []*program) {
	seen := map[string]int{}
	for _, p := range sweep() {
		if seen[p.template]++; seen[p.template]%3 == 1 {
			programs = append(programs, p)
		}
	}
	return append(programs, randomPrograms(50)...)
}
