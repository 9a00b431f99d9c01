package tsgen

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"strings"
)

// source is what reflection cannot see.
type source struct {
	known     map[string]bool       // The names of the types.
	docs      map[string]string     // By "Type" and "Type.Field".
	methods   map[string]string     // Comments by the method's name.
	constants map[string][]constant // By their type.
}

type constant struct{ literal, doc string }

func readSource(dirs []string) (source, error) {
	s := source{map[string]bool{}, map[string]string{}, map[string]string{}, map[string][]constant{}}
	for _, dir := range dirs {
		names, err := filepath.Glob(filepath.Join(dir, "*.go"))
		if err != nil {
			return s, err
		}
		for _, name := range names {
			if strings.HasSuffix(name, "_test.go") {
				continue
			}
			file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ParseComments)
			if err != nil {
				return s, err
			}
			for _, decl := range file.Decls {
				s.add(decl)
			}
		}
	}
	return s, nil
}

func (s source) add(decl ast.Decl) {
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		if decl.Recv != nil && decl.Type.Params.NumFields() == 1 && decl.Type.Results.NumFields() == 2 {
			s.methods[decl.Name.Name] = decl.Doc.Text()
		}
	case *ast.GenDecl:
		for _, spec := range decl.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				s.addType(spec, decl.Doc.Text()+spec.Doc.Text())
			case *ast.ValueSpec:
				s.addConstant(spec)
			}
		}
	}
}

func (s source) addType(spec *ast.TypeSpec, doc string) {
	name := spec.Name.Name
	s.known[name], s.docs[name] = true, doc
	if structure, ok := spec.Type.(*ast.StructType); ok {
		for _, field := range structure.Fields.List {
			for _, id := range field.Names {
				s.docs[name+"."+id.Name] = field.Doc.Text() + field.Comment.Text()
			}
		}
	}
}

func (s source) addConstant(spec *ast.ValueSpec) {
	typ, ok := spec.Type.(*ast.Ident)
	if !ok || len(spec.Values) != 1 {
		return
	}
	if literal, ok := spec.Values[0].(*ast.BasicLit); ok {
		// TypeScript has the value and not the constant's name.
		doc := strings.Replace(spec.Doc.Text(), spec.Names[0].Name, literal.Value, 1)
		s.constants[typ.Name] = append(s.constants[typ.Name], constant{literal.Value, doc})
	}
}
