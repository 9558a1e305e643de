package compat

import (
	"bytes"
	"encoding/json"
	"go/ast"
	"go/doc"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// A goPackage is what "go list" says of a package.
type goPackage struct {
	ImportPath, Name, Dir, Doc, Export string
	Imports, Deps                      []string
	GoFiles, XTestGoFiles              []string
}

func list(t *testing.T, args ...string) (packages []goPackage) {
	t.Helper()
	for d := json.NewDecoder(bytes.NewReader(goTool(t, append([]string{"list", "-json"}, args...)...))); d.More(); {
		var p goPackage
		must(t, d.Decode(&p))
		packages = append(packages, p)
		// The test cache knows only what the test itself opens.
		if _, ours := local(p.ImportPath); ours {
			_, err := os.ReadDir(p.Dir)
			must(t, err)
		}
	}
	return packages
}

// local returns a path within the module, and whether it is in the module at all.
func local(path string) (string, bool) { return strings.CutPrefix(path, module+"/") }

func isInternal(path string) bool { return slices.Contains(strings.Split(path, "/"), "internal") }

func publicPackages(t *testing.T) []goPackage {
	return slices.DeleteFunc(list(t, "./..."), func(p goPackage) bool { return p.Name == "main" || isInternal(p.ImportPath) })
}

func (p goPackage) parse(t *testing.T, names []string) (files []*ast.File) {
	for _, name := range names {
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(p.Dir, name), nil, parser.ParseComments)
		must(t, err)
		files = append(files, file)
	}
	return files
}

func TestPublicPackagesAreDocumented(t *testing.T) {
	for _, p := range publicPackages(t) {
		if p.Doc == "" {
			t.Errorf("%s has no package comment", p.ImportPath)
		}
		if !slices.ContainsFunc(doc.Examples(p.parse(t, p.XTestGoFiles)...), func(e *doc.Example) bool { return e.Output != "" }) {
			t.Errorf("%s has no Example whose output is checked", p.ImportPath)
		}
	}
}

const (
	decoder   = "decode decode/message "
	code      = decoder + "internal/arch "
	platforms = "xehpg xehpc xe2 xe3 "
	formats   = code + "internal/container "
	results   = code + "internal/container/debugline internal/onednn diff internal/reason internal/compare internal/defuse internal/shape internal/flow internal/hazard internal/catalog internal/stats internal/advice "
	emulator  = "internal/emulator internal/emulator/driver internal/emulator/machine internal/emulator/observe "
	// These import nothing else of ours, and any package that has a rule but "" may use them.
	helpers = "internal/parallel internal/plain"
)

// mayImport says which of our packages each may import, so that data goes one
// way: load, decode, flow, diff, report. Tests are not bound by it.
var mayImport = map[string]string{
	"decode/message":     "",
	"internal/hugepages": "",
	"internal/isa":       "",
	"internal/parallel":  "",
	"internal/plain":     "",
	"internal/reason":    "",
	"internal/textfile":  "",

	"decode": "decode/message internal/isa",
	"xehpg":  decoder + "internal/isa",
	"xehpc":  decoder + "internal/isa xehpg",
	"xe2":    decoder + "internal/isa xehpc",
	"xe3":    decoder + "internal/isa xe2",

	"internal/arch":     decoder + platforms + "internal/isa",
	"internal/encode":   decoder + "internal/isa",
	"internal/assemble": decoder + "internal/isa internal/encode",
	"asm":               code + "internal/assemble",

	"internal/container":             code,
	"internal/container/listing":     formats + "internal/assemble",
	"internal/container/archive":     formats,
	"internal/container/elffile":     formats,
	"internal/container/zebin":       formats + "internal/container/elffile",
	"internal/container/patchtokens": formats + "internal/container/elffile",
	"internal/container/embedded":    formats + "internal/container/archive internal/container/elffile internal/container/patchtokens",
	"internal/container/debugline":   formats + "internal/container/elffile internal/textfile",
	"internal/onednn":                "internal/textfile",
	"internal/detect":                formats + "internal/onednn",
	"internal/catalog": formats + "internal/detect internal/onednn internal/textfile internal/container/archive internal/container/listing " +
		"internal/container/elffile internal/container/zebin internal/container/patchtokens internal/container/debugline internal/container/embedded",
	"load": code + "internal/catalog",

	"internal/flow":       code,
	"internal/hazard":     code + "internal/container internal/flow",
	"internal/stats":      code + "internal/flow",
	"internal/advice":     code + "internal/flow internal/hazard",
	"internal/defuse":     code + "internal/flow",
	"internal/shape":      code + "internal/flow",
	"analyze":             code + "internal/flow internal/hazard internal/stats",
	"diff":                code + "internal/flow internal/shape internal/defuse internal/hazard diff/internal/form diff/internal/match diff/internal/proof internal/reason",
	"diff/internal/form":  code + "internal/flow internal/shape",
	"diff/internal/match": code + "internal/flow internal/shape internal/defuse diff/internal/form",
	"diff/internal/proof": code + "internal/flow internal/shape internal/hazard diff/internal/form", // never the matcher that it checks, nor its chains
	"internal/compare":    code + "diff internal/flow internal/catalog internal/stats internal/hazard internal/reason internal/shape internal/onednn internal/trial",

	// The emulator shares the decoder with the proof, and nothing else, so that each tests the other.
	"internal/emulator/alu":     decoder,
	"internal/emulator/machine": decoder + "internal/emulator/alu",
	"internal/emulator/observe": code + "internal/emulator/alu internal/emulator/machine",
	"internal/emulator/driver":  formats + "internal/container/zebin internal/emulator/machine",
	"internal/emulator":         decoder + emulator,
	"emulate":                   decoder + emulator,
	"internal/launch":           formats + "internal/catalog internal/container/zebin internal/textfile internal/emulator/alu internal/emulator/driver internal/emulator/observe",
	"internal/emulator/terms":   decoder + "internal/emulator/alu internal/emulator/machine internal/emulator/observe",
	"internal/trial":            code + emulator + "diff internal/flow internal/hazard internal/container/zebin internal/launch internal/emulator/alu internal/emulator/terms",

	"internal/report":      results + emulator + "internal/launch internal/trial",
	"internal/report/page": results + "internal/report internal/trial",
	"internal/command":     helpers,
	"cmd/xeisa":            results + emulator + "internal/launch internal/trial asm internal/container/listing internal/report internal/report/page internal/command internal/hugepages internal/detect internal/textfile",

	"oracle":                  code,
	"internal/space":          code + "internal/isa",
	"fuzz":                    code + platforms + "internal/space",
	"internal/campaign":       code + "fuzz oracle internal/assemble internal/catalog internal/space",
	"cmd/xefuzz":              code + "fuzz oracle internal/campaign internal/command internal/catalog internal/space",
	"internal/testkit/mutate": code + "asm internal/flow internal/catalog", // never what it serves to test
}

// serveTests have no rule, and so no package that has one may import them.
const serveTests = "internal/testkit/emutest internal/testkit/bench internal/testkit/compat internal/testkit/conformance internal/testkit/corpus internal/testkit/igatest internal/testkit/kerneltest internal/testkit/loadtest"

func TestImportRules(t *testing.T) {
	for _, p := range list(t, "./...") {
		name, _ := local(p.ImportPath)
		allowed, ruled := mayImport[name]
		if !ruled {
			if !slices.Contains(strings.Fields(serveTests), name) {
				t.Errorf("%s needs a line in mayImport", name)
			}
			continue
		}
		if allowed != "" {
			allowed += " " + helpers
		}
		for _, path := range p.Imports {
			if other, ours := local(path); ours && !slices.Contains(strings.Fields(allowed), other) {
				t.Errorf("%s may not import %s", name, other)
			}
		}
	}
}

func TestWhatStaysOut(t *testing.T) {
	const purego = "github.com/ebitengine/purego"
	for _, p := range list(t, "./cmd/xeisa", "./fuzz") {
		if slices.Contains(p.Deps, purego) {
			t.Errorf("%s depends on purego, and so cannot be linked statically", p.ImportPath)
		}
	}
	for _, p := range list(t, "./diff/...") {
		if slices.Contains(p.Imports, "os") {
			t.Errorf("%s imports os, but has no business with files", p.ImportPath)
		}
	}
}
