package imports

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
)

type tree map[string]string

func (t tree) Text(name string) string { return t[name] }

func (t tree) IsFile(name string) bool {
	_, ok := t[name]
	return ok
}

func (t tree) IsFolder(name string) bool {
	for file := range t {
		if strings.HasPrefix(file, name+"/") {
			return true
		}
	}
	return false
}

func TestScan(t *testing.T) {
	files := tree{"svc/go.mod": "module shop\n\nrequire (\n\texample.com/kit/v2 v2.0.0\n)\n"}
	for name := range strings.FieldsSeq(`svc/cart/cart.go svc/db/db.go web/cart.ts web/ui/index.tsx web/data.json
		src/shop/__init__.py src/shop/cart.py src/shop/db.py src/shop/yaml.py`) {
		files[name] = ""
	}
	for _, c := range []struct{ name, text, want string }{
		{"svc/cart/cart_test.go", "package cart\n// import \"a.b/c\"\nimport (\n\"fmt\"\nk \"example.com/kit/v2/log\"\n\"shop/db\"\n)\nimport `x.org/y`\nvar s = \"d.e/f\"",
			"{[example.com/kit/v2 x.org/y] [svc/db] [svc/cart/cart.go]}"},
		{"web/cart.test.ts", `import {
			a } from "./cart.js"; import "./ui"; export * from '@kit/ui/button'; import fs from "node:fs"; import "fs/promises"
			const quote = /"/, data = require("./data.json"), late = await import("zod"), x = Array.from("abc"), y = "import 'no'"
			/* import "none" */ import gone from "./gone"; import alias from "@/lib"; require("a" + b)`,
			"{[@kit/ui zod] [web/cart.ts web/data.json web/ui/index.tsx] [web/cart.ts]}"},
		{"src/shop/cart.py", "\"\"\"\nimport nothing\n\"\"\"\nimport os, numpy.linalg as la  # import no\nimport yaml\nfrom . import (\n  db as d,\n)\nraise A from b\n",
			"{[numpy yaml] [src/shop/db.py] []}"},
		{"tests/test_cart.py", "from __future__ import annotations\r\nimport pytest\r\nfrom shop.cart import *\r\nfrom shop import db, VERSION\r\nimport shop.gone\r\n",
			"{[pytest] [src/shop/__init__.py src/shop/cart.py src/shop/db.py] [src/shop/cart.py]}"},
		{"notes.md", "import requests", "{[] [] []}"},
	} {
		if got := fmt.Sprint(Scan(files, c.name, c.text)); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, c.want)
		}
		for end := range len(c.text) {
			Scan(files, c.name, c.text[:end]) // A file that is cut short must not panic.
		}
	}
}

func TestWorkspacePackages(t *testing.T) {
	files := tree{
		"libs/db/package.json":  `{"name": "@shop/db", "exports": {".": {"types": "./dist/esm/main.d.ts"}, "./drivers/*": "./dist/drivers/*.js"}}`,
		"libs/ui/package.json":  `{"name": "ui", "main": "lib/ui.js", "types": 7}`,
		"libs/kit/package.json": `{"name": "kit"}`,
		"libs/db/src/main.ts":   "", "libs/db/dist/esm/main.js": "", "libs/db/src/drivers/pg.ts": "", "libs/ui/lib/ui.js": "", "libs/kit/src/index.ts": "",
	}
	workspace := WorkspaceOf(files, slices.Sorted(maps.Keys(files)))
	got := fmt.Sprint(workspace.Scan(files, "app/a.ts", `import "@shop/db"; import "@shop/db/drivers/pg"; import "ui"; import "kit"; import "zod"`))
	if want := "{[zod] [libs/db/src/drivers/pg.ts libs/db/src/main.ts libs/kit/src/index.ts libs/ui/lib/ui.js] []}"; got != want {
		t.Errorf("got %s", got)
	}
}
