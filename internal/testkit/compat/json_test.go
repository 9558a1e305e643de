package compat

import (
	"encoding/json"
	"go/ast"
	"maps"
	"reflect"
	"strings"
	"testing"
)

// reports are the command lines whose JSON is recorded. Together they must show every key.
var reports = []string{
	"dis -p xehpg words-xehpg.bin", "dis -p xehpc words-xehpc.bin", "dis -p xe2 words-xe2.bin", "dis -p xe2 undecodable.bin",
	"dis --source --source-path . debug.bin", "dis calls.bin globals.bin printf.bin", "dis -p dg2 fat.ar", "dis --source -p xe2 before", "dis zebin.bin missing.bin",
	"stats --by-line --source-path . debug.bin", "stats --by-line -p xe2 before", "stats -p dg2 fat.ar", "stats zebin.bin missing.bin",
	"check -p xe2 before after noted.bin", "check -p dg2 fat.ar", "check zebin.bin missing.bin",
	"diff --strict --fail-on any -p xe2 before after", "diff --strict debug.bin zebin.bin", "diff -p dg2 fat.ar fat.ar", "diff --brief -p xe2 before after after",
	"check --advice -p xe2 wait_all.asm", "dis --loop -p xe2 before", "diff --by-line --source-path . zebin.bin debug.bin", "diff --by-line -p xe2 before after",
	"dis mangled.bin", "stats mangled.bin", "check mangled.bin", "diff mangled.bin mangled.bin",
	"diff sgemm.bin sgemm_spill.bin", "diff -p xe2 --accept reviewed.json waits.bin no-wait.bin", "diff -p xe2 few many",
	"diff --witness witness --source-path blur blur/blur.bin blur/faulty.bin", "diff --run sgemm/builds/xehpg-22.43.bin sgemm/builds/xehpg-26.27.bin",
	"run reverse/launch.yaml reverse/racy.bin", "run sgemm sgemm/builds/xe2-26.27.bin", "run convert convert/builds/xe2-26.27.bin",
	"explain -p xe2 " + movWord + " " + undecodableWord, "explain -p xe2 " + sendWord + " " + compactedWord, "explain -p xe2 " + strayWord + " " + ignoredWord,
}

func (d desk) testJSON(t *testing.T) {
	found := keys{facts{}, map[string]bool{}}
	d.run(t, "xeisa diff -p xe2 -f json -o reviewed.json waits.bin no-wait.bin")
	for _, line := range reports {
		out, _ := d.run(t, "xeisa "+line+" --format json")
		var document any
		if err := json.Unmarshal(out, &document); err != nil {
			t.Fatalf("xeisa %s: %v", line, err)
		}
		found.walk(strings.Fields(line)[0]+" ", document)
	}
	found.check(t, "json.txt")
	for _, key := range declaredKeys(t).without(found.names) {
		t.Errorf("no command line in reports shows the key %q", key)
	}
}

// keys are the paths of some documents, each with its type, and the names in them.
type keys struct {
	facts
	names facts
}

func (k keys) walk(path string, value any) {
	switch value := value.(type) {
	case map[string]any:
		for name, inner := range value {
			if k.names[name] = true; strings.HasSuffix(path, ".opcodes") {
				name = "*"
			}
			k.walk(path+"."+name, inner)
		}
	case []any:
		k.facts[path+": array"] = true
		for _, inner := range value {
			k.walk(path+"[]", inner)
		}
	case string:
		k.facts[path+": string"] = true
	case float64:
		k.facts[path+": number"] = true
	case bool:
		k.facts[path+": boolean"] = true
	case nil: // in no record: a key that does not apply is left out
		k.facts[path+": null"] = true
	}
}

// declaredKeys returns the names in the json tags of all that xeisa's JSON is made of.
func declaredKeys(t *testing.T) facts {
	names := facts{}
	for _, p := range list(t, "./decode/...", "./internal/report", "./cmd/xeisa") {
		for _, file := range p.parse(t, p.GoFiles) {
			for node := range ast.Preorder(file) {
				if field, ok := node.(*ast.Field); ok && field.Tag != nil {
					name, _, _ := strings.Cut(reflect.StructTag(strings.Trim(field.Tag.Value, "`")).Get("json"), ",")
					names[name] = true
				}
			}
		}
	}
	maps.DeleteFunc(names, func(name string, _ bool) bool { return name == "" || name == "-" })
	return names
}
