package released

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// offers lists what the source in root and the command of c offer, one fact a line.
func offers(t *testing.T, root string, c *clone) []string {
	all := slices.Concat(
		commandOffers(c, nil),
		// A test in core keeps these two files true to the Go code.
		methodOffers(read(root+"/wasm/js/api.ts")),
		toolOffers(t, read(root+"/wasm/js/tools.ts")),
		extensionOffers(t, read(root+"/extension/manifest.json")),
	)
	for _, top := range []string{"core", "predicate", "wasm"} {
		check(t, fs.WalkDir(os.DirFS(root), top, func(name string, entry fs.DirEntry, err error) error {
			if base := path.Base(name); base == "internal" || base == "testdata" {
				return fs.SkipDir
			}
			if strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") {
				all = append(all, goOffers(path.Dir(name), read(root+"/"+name))...)
			}
			return err
		}))
	}
	slices.Sort(all)
	return slices.Compact(all)
}

var (
	helpFlag    = regexp.MustCompile(`(?m)^  (?:(-\w), |    )(--[\w-]+)( \S)?`)
	helpListing = regexp.MustCompile(`(?m)^\w[\w ]*:\n(?:  [a-z][\w-]* +[A-Z].*\n)+`)
)

// commandOffers reads the help of a command and of those below it.
func commandOffers(c *clone, words []string) []string {
	help, _ := c.tracelet("", append([]string{"help"}, words...)...)
	name := strings.Join(append([]string{"command tracelet"}, words...), " ")
	all := []string{name}
	_, help, _ = strings.Cut(help, "\nUsage:\n")
	for _, flag := range helpFlag.FindAllStringSubmatch(help, -1) {
		value := ""
		if flag[3] != "" {
			value = " VALUE"
		}
		if all = append(all, name+" "+flag[2]+value); flag[1] != "" {
			all = append(all, name+" "+flag[1]+" is "+flag[2])
		}
	}
	for _, listing := range helpListing.FindAllString(help, -1) {
		for _, line := range strings.Split(strings.TrimSpace(listing), "\n")[1:] {
			all = append(all, commandOffers(c, append(slices.Clone(words), strings.Fields(line)[0]))...)
		}
	}
	return all
}

var (
	tsMethod    = regexp.MustCompile(`(?m)^  "(\w+)": \{ params: (.+); result: (.+) \};`)
	tsInterface = regexp.MustCompile(`(?ms)^export interface (\w+)(?: extends ([\w, ]+))? \{\n(.*?)^\}`)
	tsUnion     = regexp.MustCompile(`(?ms)^export type (\w+) =\n(.*?");$`)
	tsField     = regexp.MustCompile(`(?m)^  (\w+)(\??): (.+);`)
	tsMember    = regexp.MustCompile(`(?m)^  \| (".*")`)
)

// methodOffers names each field by its path in the JSON, since no caller sees the name of a type.
func methodOffers(source string) (all []string) {
	declared := map[string][]string{}
	for _, match := range slices.Concat(tsInterface.FindAllStringSubmatch(source, -1), tsUnion.FindAllStringSubmatch(source, -1)) {
		declared[match[1]] = match[2:]
	}
	var walk func(at, kind, promise string, within []string)
	walk = func(at, kind, promise string, within []string) {
		switch parts := declared[kind]; {
		case strings.HasSuffix(kind, "[]"):
			walk(at+"[]", strings.TrimSuffix(kind, "[]"), promise, within)
		case kind == "Record<string, never>":
			all = append(all, at+" object"+promise)
		case strings.HasPrefix(kind, "Record<string, "):
			walk(at+"{}", kind[len("Record<string, "):len(kind)-1], promise, within)
		case len(parts) == 0:
			all = append(all, at+" "+kind+promise)
		case len(parts) == 1:
			all = append(all, at+" string"+promise)
			for _, member := range tsMember.FindAllStringSubmatch(parts[0], -1) {
				all = append(all, at+" "+member[1])
			}
		default:
			if all = append(all, at+" object"+promise); slices.Contains(within, kind) {
				return
			}
			for base := range strings.FieldsSeq(strings.ReplaceAll(parts[0], ",", "")) {
				walk(at, base, promise, within)
			}
			for _, field := range tsField.FindAllStringSubmatch(parts[1], -1) {
				promise, sent := "", strings.Fields(at)[2][0] == 'p'
				if optional := field[2] != ""; sent && optional {
					promise = " +optional"
				} else if !sent && !optional {
					promise = " +always"
				}
				walk(at+"."+field[1], field[3], promise, append(slices.Clone(within), kind))
			}
		}
	}
	for _, method := range tsMethod.FindAllStringSubmatch(source, -1) {
		walk("method "+method[1]+" params", method[2], "", nil)
		walk("method "+method[1]+" result", method[3], "", nil)
	}
	return all
}

func toolOffers(t *testing.T, source string) (all []string) {
	_, list, _ := strings.Cut(source, "Tool[] = ")
	for _, tool := range decode[[]struct {
		Name   string
		Schema struct {
			Properties map[string]struct{ Type any }
			Required   []string
		} `json:"input_schema"`
	}](t, strings.TrimRight(list, ";\r\n")) {
		all = append(all, "tool "+tool.Name)
		for name, property := range tool.Schema.Properties {
			offer := fmt.Sprint("tool ", tool.Name, " ", name, " ", property.Type)
			if !slices.Contains(tool.Schema.Required, name) {
				offer += " +optional"
			}
			all = append(all, offer)
		}
	}
	return all
}

func extensionOffers(t *testing.T, source string) []string {
	manifest := decode[struct {
		Name, Publisher string
		Contributes     struct {
			Commands, Keybindings []struct{ Command, Key, Mac string }
			Colors                []struct{ ID string }
			Views                 map[string][]struct{ ID string }
			Configuration         struct {
				Properties map[string]struct{ Type, Default any }
			}
		}
	}](t, source)
	all, has := []string{"extension " + manifest.Publisher + "." + manifest.Name}, manifest.Contributes
	for _, command := range has.Commands {
		all = append(all, "extension command "+command.Command)
	}
	for _, key := range has.Keybindings {
		all = append(all, fmt.Sprintf("extension key %s %q %q", key.Command, key.Key, key.Mac))
	}
	for _, color := range has.Colors {
		all = append(all, "extension color "+color.ID)
	}
	for _, views := range has.Views {
		for _, view := range views {
			all = append(all, "extension view "+view.ID)
		}
	}
	for name, setting := range has.Configuration.Properties {
		all = append(all, fmt.Sprintf("extension setting %s %v = %#v", name, setting.Type, setting.Default))
	}
	return all
}

// goOffers lists one file's exported names, with their types as the source spells them.
func goOffers(pkg, source string) (all []string) {
	file := must(parser.ParseFile(token.NewFileSet(), "", source, 0))
	if file.Name.Name == "main" {
		return nil
	}
	add := func(owner, name, rest string) {
		if ast.IsExported(name) && (owner == "" || ast.IsExported(strings.TrimPrefix(owner, "*"))) {
			all = append(all, strings.TrimSpace("go "+pkg+" "+strings.TrimPrefix(owner+"."+name, ".")+" "+rest))
		}
	}
	members := func(owner string, list *ast.FieldList) {
		for _, field := range list.List {
			kind := spell(field.Type)
			if len(field.Names) == 0 {
				add(owner, strings.TrimPrefix(kind[strings.LastIndex(kind, ".")+1:], "*"), "embeds "+kind)
			}
			if field.Tag != nil {
				kind += " +" + field.Tag.Value
			}
			for _, name := range field.Names {
				add(owner, name.Name, kind)
			}
		}
	}
	for _, declaration := range file.Decls {
		if function, ok := declaration.(*ast.FuncDecl); ok {
			owner := ""
			if function.Recv != nil {
				owner = spell(function.Recv.List[0].Type)
			}
			add(owner, function.Name.Name, spell(function.Type))
			continue
		}
		group, last := declaration.(*ast.GenDecl), &ast.ValueSpec{}
		for position, spec := range group.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				switch kind := spec.Type.(type) {
				case *ast.StructType:
					add("", spec.Name.Name, "struct")
					members(spec.Name.Name, kind.Fields)
				case *ast.InterfaceType:
					add("", spec.Name.Name, "interface")
					members(spec.Name.Name, kind.Methods)
				default:
					add("", spec.Name.Name, "type "+spell(kind))
				}
			case *ast.ValueSpec:
				if group.Tok == token.VAR || len(spec.Values) > 0 {
					last = spec
				}
				for i, name := range spec.Names {
					rest := strings.TrimSpace(group.Tok.String() + " " + spell(last.Type))
					if group.Tok == token.CONST {
						rest += " = " + strings.ReplaceAll(spell(last.Values[i]), "iota", fmt.Sprint(position))
					}
					add("", name.Name, rest)
				}
			}
		}
	}
	return all
}

// spell leaves out the names of parameters and results.
func spell(expression ast.Expr) string {
	if expression == nil {
		return ""
	}
	ast.Inspect(expression, func(node ast.Node) bool {
		if function, ok := node.(*ast.FuncType); ok {
			for _, list := range []*ast.FieldList{function.Params, function.Results} {
				if list == nil {
					continue
				}
				var bare []*ast.Field
				for _, field := range list.List {
					bare = append(bare, slices.Repeat([]*ast.Field{{Type: field.Type}}, max(1, len(field.Names)))...)
				}
				list.List = bare
			}
		}
		return true
	})
	return types.ExprString(expression)
}
