package imports

import "testing"

func FuzzScan(f *testing.F) {
	f.Add("package a\nimport (\n\"shop/db\"\nk `x.org/y/z`\n)", "module shop\nrequire x.org/y v1.0.0\n")
	f.Add("import {a} from './a.js'; /* c */ const r = /\"/, z = require(\"@kit/ui/b\")", "")
	f.Add("from . import (a,\n b)\nimport db.c as c, \\\n os # '''\n", "")
	f.Fuzz(func(t *testing.T, text, module string) {
		files := tree{"go.mod": module, "db/db.go": "", "db/c.py": "", "src/a.go": "", "src/a.ts": "", "src/a.py": ""}
		for _, name := range []string{"src/a_test.go", "src/a.test.ts", "src/test_a.py"} {
			found := Scan(files, name, text)
			for _, file := range append(found.Files, found.Tested...) {
				if !files.IsFile(file) && !files.IsFolder(file) {
					t.Errorf("%s refers to %q, which the tree lacks", name, file)
				}
			}
		}
	})
}
