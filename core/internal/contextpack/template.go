package contextpack

import (
	"cmp"
	"embed"
	"errors"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/config"
	"github.com/tracelet/tracelet/core/internal/disk"
	"github.com/tracelet/tracelet/core/internal/vars"
)

//go:embed templates
var builtIn embed.FS

const templateFolder = ".tracelet/templates"

// placeholder matches {{name}} and {{name|default}}. Other text in double braces stays as it is.
func placeholder() *regexp.Regexp {
	return regexp.MustCompile(`\{\{\s*([\pL\pN][\pL\pN_-]*)\s*(\|[^{}]*)?\}\}`)
}

// Library is the built-in templates and a project's own, which replace those of the same name.
type Library struct {
	templates map[string]api.Template
	broken    map[string]error
}

// newLibrary reads the templates of the project in a folder.
func newLibrary(d disk.Disk, root string) (Library, error) {
	l := Library{templates: map[string]api.Template{}, broken: map[string]error{}}
	entries, _ := builtIn.ReadDir("templates") // It is compiled in.
	for _, entry := range entries {
		data, err := builtIn.ReadFile("templates/" + entry.Name())
		l.add(entry.Name(), "", data, err)
	}
	folder := strings.TrimSuffix(root, "/") + "/" + templateFolder
	names, err := d.Names(folder)
	resolved, _ := d.Realpath(folder) // Without the folder there are no names.
	for _, name := range names {
		if !strings.EqualFold(path.Ext(name), ".md") || name[0] == '.' {
			continue
		}
		// A link that came with a clone could put any file of this machine in a goal.
		data, err := []byte(nil), errors.New("it must be a regular file of at most 1 MiB, with no symbolic link in its path")
		if info := d.Lstat(folder + "/" + name); resolved == folder && info.Mode.IsRegular() && info.Size <= 1<<20 {
			data, err = d.Read(folder + "/" + name)
		}
		l.add(name, templateFolder+"/"+name, data, err)
	}
	return l, err
}

func (l Library) add(file, origin string, data []byte, err error) {
	t := api.Template{Name: strings.ToLower(strings.TrimSuffix(file, path.Ext(file))), Path: origin, Needs: []string{}}
	if err == nil {
		err = parseTemplate(&t, config.Decode(data))
	}
	if l.templates[t.Name] = t; err != nil {
		delete(l.templates, t.Name)
		l.broken[t.Name] = refuse("the template %s: %v", cmp.Or(origin, t.Name), err)
	}
}

func parseTemplate(t *api.Template, text string) error {
	if !utf8.ValidString(text) || strings.Contains(text, "\x00") {
		return errors.New("it is not UTF-8 or UTF-16")
	}
	lines := strings.Split(strings.TrimSpace(text), "\n")
	if isRule := func(line string) bool { return strings.TrimSpace(line) == "---" }; isRule(lines[0]) {
		end := 1 + slices.IndexFunc(lines[1:], isRule)
		if end == 0 {
			return errors.New("its header has no closing ---")
		}
		for _, line := range lines[1:end] {
			key, value, _ := strings.Cut(line, ":")
			switch value = strings.Trim(strings.TrimSpace(value), `"'`); strings.ToLower(strings.TrimSpace(key)) {
			case "description":
				t.Description = value
			case "mode":
				t.Mode = strings.ToLower(value)
			}
		}
		lines = lines[end+1:]
	}
	if t.Text = strings.TrimSpace(strings.Join(lines, "\n")); t.Text == "" {
		return errors.New("it holds no goal")
	}
	for _, match := range placeholder().FindAllStringSubmatch(t.Text, -1) {
		name, err := vars.Name(match[1])
		if err != nil {
			return err
		}
		if match[2] == "" && !slices.Contains(t.Needs, name) {
			t.Needs = append(t.Needs, name)
		}
	}
	return checkMode(t.Mode)
}

// List describes every template.
func (l Library) List() (list api.Templates) {
	for _, name := range slices.Sorted(maps.Keys(l.templates)) {
		list.Templates = append(list.Templates, l.templates[name])
	}
	for _, name := range slices.Sorted(maps.Keys(l.broken)) {
		list.Warnings = append(list.Warnings, l.broken[name].Error())
	}
	return list
}

// Find gives a template by its name, in any case.
func (l Library) Find(name string) (api.Template, error) {
	key := strings.ToLower(strings.TrimSpace(name))
	if t, found := l.templates[key]; found {
		return t, nil
	}
	return api.Template{}, cmp.Or(l.broken[key],
		refuse("there is no template %.60q: choose from %s", name, strings.Join(slices.Sorted(maps.Keys(l.templates)), ", ")))
}

// Apply puts a template's text, filled in, before the request's goal. No value is searched for placeholders.
func (r *Request) Apply(t api.Template) error {
	values, unused := map[string]string{}, maps.Clone(r.fillers.Values)
	maps.Copy(values, r.vars.Values)
	maps.Copy(values, r.fillers.Values)
	pattern := placeholder()
	goal := pattern.ReplaceAllStringFunc(t.Text, func(found string) string {
		match := pattern.FindStringSubmatch(found)
		name := strings.ToLower(match[1])
		delete(unused, name)
		return cmp.Or(values[name], strings.TrimSpace(strings.TrimPrefix(match[2], "|")))
	})
	var faults []string
	if missing := vars.Missing(t.Needs, values); len(missing) > 0 {
		faults = append(faults, "needs a value for "+strings.Join(missing, ", "))
	}
	if len(unused) > 0 {
		faults = append(faults, "has no placeholder "+strings.Join(slices.Sorted(maps.Keys(unused)), ", "))
	}
	if len(faults) > 0 {
		return refuse("the template %s %s", t.Name, strings.Join(faults, ", and "))
	}
	r.Goal, r.Mode = strings.TrimSpace(goal+gap+r.Goal), cmp.Or(r.Mode, t.Mode)
	return nil
}
