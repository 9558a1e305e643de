package compat

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"strings"
	"testing"
)

// TestGoAPI records one line for each exported thing, as Go does for its own library.
func TestGoAPI(t *testing.T) {
	public := publicPackages(t)
	args := []string{"-export", "-deps"}
	for _, p := range public {
		args = append(args, p.ImportPath)
	}
	exports := map[string]string{}
	for _, p := range list(t, args...) {
		exports[p.ImportPath] = p.Export
	}
	compiled := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })
	found := facts{}
	for _, p := range public {
		checked, err := compiled.Import(p.ImportPath)
		must(t, err)
		for _, name := range checked.Scope().Names() {
			api{found, checked}.object(checked.Scope().Lookup(name))
		}
	}
	found.check(t, "go.txt")
}

// api gathers the facts of one package.
type api struct {
	facts
	*types.Package
}

// note leaves out whatever names an internal type, which only this module can use.
func (a api) note(format string, args ...any) {
	if line := fmt.Sprintf(format, args...); !strings.Contains(line, "internal/") {
		name, _ := local(a.Path())
		a.facts[name+": "+line] = true
	}
}

func (a api) object(o types.Object) {
	if !o.Exported() {
		return
	}
	switch o := o.(type) {
	case *types.Const:
		a.note("const %s %s = %s", o.Name(), a.spell(o.Type()), o.Val().ExactString())
	case *types.Var:
		a.note("var %s %s", o.Name(), a.spell(o.Type()))
	case *types.Func:
		a.note("func %s%s", o.Name(), a.signature(o))
	case *types.TypeName:
		a.definition(o)
		a.methods(o)
	}
}

func (a api) definition(o *types.TypeName) {
	if types.Comparable(o.Type()) {
		a.note("type %s is comparable", o.Name())
	}
	structure, ok := o.Type().Underlying().(*types.Struct)
	if !ok {
		a.note("type %s %s", o.Name(), a.spell(o.Type().Underlying()))
		return
	}
	a.note("type %s struct", o.Name())
	a.fields(o.Name(), structure)
}

// fields notes the exported fields, those that an embedded struct lends included.
func (a api) fields(owner string, structure *types.Struct) {
	for field := range structure.Fields() {
		if field.Exported() {
			a.note("type %s struct, %s %s", owner, field.Name(), a.spell(field.Type()))
		}
		inner := field.Type()
		if pointer, ok := inner.(*types.Pointer); ok {
			inner = pointer.Elem()
		}
		if lender, ok := inner.Underlying().(*types.Struct); ok && field.Embedded() {
			a.fields(owner, lender)
		}
	}
}

func (a api) methods(o *types.TypeName) {
	ofValue := types.NewMethodSet(o.Type())
	for selection := range types.NewMethodSet(types.NewPointer(o.Type())).Methods() {
		method, receiver := selection.Obj().(*types.Func), o.Name()
		if ofValue.Lookup(method.Pkg(), method.Name()) == nil {
			receiver = "*" + receiver
		}
		if method.Exported() {
			a.note("method (%s) %s%s", receiver, method.Name(), a.signature(method))
		}
	}
}

// signature leaves out the names of parameters, which are free to change.
func (a api) signature(f *types.Func) string {
	unnamed := func(tuple *types.Tuple) *types.Tuple {
		var vars []*types.Var
		for v := range tuple.Variables() {
			vars = append(vars, types.NewParam(token.NoPos, nil, "", v.Type()))
		}
		return types.NewTuple(vars...)
	}
	s := f.Signature()
	return strings.TrimPrefix(a.spell(types.NewSignatureType(nil, nil, nil, unnamed(s.Params()), unnamed(s.Results()), s.Variadic())), "func")
}

func (a api) spell(t types.Type) string {
	return types.TypeString(t, func(p *types.Package) string {
		if p == a.Package {
			return ""
		}
		name, _ := local(p.Path())
		return name
	})
}
