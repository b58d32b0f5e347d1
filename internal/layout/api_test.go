package layout

import (
	"go/types"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

// api returns every exported name of the use cases' packages.
func api(t *testing.T) []types.Object {
	t.Helper()
	var paths []string
	for _, folder := range useCases {
		paths = append(paths, module+folder)
	}
	list, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes}, paths...)
	if err != nil || packages.PrintErrors(list) > 0 {
		t.Fatalf("cannot load the API: %v", err)
	}
	var exported []types.Object
	for _, p := range list {
		for _, name := range p.Types.Scope().Names() {
			if object := p.Types.Scope().Lookup(name); object.Exported() {
				exported = append(exported, object)
			}
		}
	}
	return exported
}

// reached adds to found each of Dipper's named types that a user of t can come upon.
func reached(t types.Type, found map[*types.TypeName]bool) {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		if name := t.Origin().Obj(); !found[name] && name.Pkg() != nil && !foreign(name.Pkg().Path()) {
			found[name] = true
			reached(t.Underlying(), found)
		}
	case *types.Struct:
		for field := range t.Fields() {
			if field.Exported() {
				reached(field.Type(), found)
			}
		}
	case *types.Signature:
		reached(t.Params(), found)
		reached(t.Results(), found)
	case *types.Tuple:
		for v := range t.Variables() {
			reached(v.Type(), found)
		}
	case interface{ Elem() types.Type }:
		reached(t.Elem(), found)
	}
}

func TestAnotherModuleCanNameEveryTypeThatItMeets(t *testing.T) {
	met, named := map[*types.TypeName]bool{}, map[*types.TypeName]bool{}
	for _, object := range api(t) {
		reached(object.Type(), met)
		if _, isType := object.(*types.TypeName); isType {
			if n, ok := types.Unalias(object.Type()).(*types.Named); ok {
				named[n.Origin().Obj()] = true
			}
		}
	}
	for name := range met {
		if !named[name] {
			t.Errorf("%s.%s needs an alias in a shared.go", strings.TrimPrefix(name.Pkg().Path(), module), name.Name())
		}
	}
}
