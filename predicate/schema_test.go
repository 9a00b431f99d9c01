package predicate

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// xmllint finds the program, which `npm test` installs where it can.
func xmllint(t *testing.T) string {
	program, err := exec.LookPath("xmllint")
	if err == nil {
		return program
	}
	const message = "xmllint is not on PATH: install Debian's libxml2-utils or conda-forge's libxml2, or run `npm test -- go`"
	if os.Getenv("CI") == "true" {
		t.Fatal(message)
	}
	t.Skip(message)
	return ""
}

func TestXmllintAgrees(t *testing.T) {
	program, files := xmllint(t), spellings(t)
	maps.Copy(files, faults(t))
	files["150 characters"] = sample(t, "Queues the café's orders", " "+strings.Repeat("😀", 150)+"\n")
	files["foreign attribute"] = sample(t, "<short>", `<short xml:lang="en" xmlns:a="urn:a" a:b="c">`)
	files["foreign element"] = sample(t, "<tags>", `<tags><tag xmlns="urn:a">ok</tag>`)
	files["late declaration"] = "\n" + sample(t)
	for _, spelling := range []string{"2024-02-29", "2100-02-29", "2000-02-29", "2026-04-31", "2026-13-01", "2026-03-31T24:00", "2026-03-31T14", "2026-03-31Z"} {
		files[spelling] = sample(t, sampleTime, spelling)
	}
	for _, kind := range relationshipTypes {
		files[kind] = sample(t, "influences", kind)
	}
	for i, line := range strings.SplitAfter(sample(t), "\n") {
		files[fmt.Sprint("without line ", i+1)] = strings.Replace(sample(t), line, "", 1)
		files[fmt.Sprint("twice line ", i+1)] = strings.Replace(sample(t), line, line+line, 1)
	}
	for seed := range 30 {
		data, err := Update(nil, anyPredicate().Example(seed))
		if err != nil {
			t.Fatal(err)
		}
		files[fmt.Sprint("random ", seed)] = string(data)
	}

	folder := t.TempDir()
	write := func(name, text string) {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	write("plain.xsd", Schema())
	write("namespace.xsd", `<schema xmlns="http://www.w3.org/2001/XMLSchema" targetNamespace="https://predicate.sh/schema/v1">
		<include schemaLocation="plain.xsd"/></schema>`)
	for name, text := range files {
		write("file.xml", text)
		command := exec.Command(program, "--noout", "--nonet", "--schema", "plain.xsd", "file.xml")
		if command.Dir, command.Env = folder, []string{"HOME=" + folder}; name == "namespace" {
			command.Args[4] = "namespace.xsd"
		}
		output, err := command.CombinedOutput()
		if _, problems := Parse([]byte(text)); (err == nil) != (problems == nil) {
			t.Errorf("%s: Parse says %v, and xmllint %v:\n%s", name, problems, err, output)
		}
	}
}
