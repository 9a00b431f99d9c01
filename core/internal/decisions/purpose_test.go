package decisions

import (
	"testing"

	"github.com/tracelet/tracelet/core/internal/lang"
)

func TestPurpose(t *testing.T) {
	for _, c := range [][3]string{
		{"a.py", "#!/usr/bin/env python\n# -*- coding: utf-8 -*-\n\"\"\"\nSales tax. More.\n\"\"\"\n", "Sales tax."},
		{"a.go", "// Copyright 2026 Shop.\n\n//go:build unix\n\n// Package a bills\n// orders.\npackage a\n", "Package a bills orders."},
		{"a.rs", "//! Parses receipts.\nfn a() {}\nfn b() {}\n", "Parses receipts."},
		{"a.ts", "/** Adds. */\nexport function add() {}\nexport function sub() {}\nfunction c() {}", "Defines add and sub"},
		{"Cart.java", "package shop;\nimport a.B;\n/**\n * Holds items.\n */\n@Entity\npublic class Cart {\n  void add(int n) {\n  }\n}\n", "Holds items."},
		{"a.rb", "# frozen_string_literal: true\n\n# Prints labels.\n\nclass Label\nend\n", "Prints labels."},
		{"a.c", "#include <a.h>\nint whole(int cents) {\n  if (cents) {\n  }\n}\n", "Defines whole"},
		{"a.sql", "-- Tables of the till.\ncreate table a();\n", "Tables of the till."},
		{"a.md", "---\ndraft: true\n---\n\n# Returns\n", "Returns"},
		{"test_tax.py", "def test_a(): pass\n", "Tests of tax"},
		{"CartTest.java", "class CartTest {}\n", "Tests of Cart"},
		{"tax_test.go", "// Tests of the rates abroad.\npackage a\n", "Tests of the rates abroad."},
		{"a.sh", "# Scorer: tone\n# Rates a letter\n# Prints JSON\n\nx=1\n", "Rates a letter"},
		{"a.ts", "// ── Types ──\n\nexport function add() {}\n", "Defines add"},
		{"a.ts", "// z is patched.\nimport { z } from './z'\nexport function add() {}\n", "Defines add"},
		{"a.ts", "import {\n  type B,\n} from 'b'\nexport const runner = {\n  print(value) {\n  },\n}\n", "Defines runner"},
		{"till.ts", "export const tillCommand: Command = {\n  description: 'Open the till',\n}\n", "Command: Open the till"},
		{"a.tsx", "export interface Props {\n}\nexport const Badge: React.FC<Props> = ({\n  n,\n}) => {\n  useFeed({\n  })\n}\n", "Defines Badge"},
		{"meter.go", "package a\ntype meter struct{}\nfunc (m *meter) Write() {}\n", "Defines meter"},
		{"a.yml", "name: Nightly\njobs:\n", "Workflow: Nightly"},
		{"a.css", "a:not(.b) {\n}\n", ""},
		{"a.yml", "a: 1\n", ""},
		{"a.md", "", ""},
	} {
		if got, _ := purpose(c[0], c[1], lang.Symbols(c[0], c[1]), nil); got != c[2] {
			t.Errorf("%s: got %q, want %q", c[0], got, c[2])
		}
	}
}

func TestOutline(t *testing.T) {
	for _, c := range [][3]string{
		{"a.css", ":root {\n}\n.card a {\n}\n.card:hover {\n}\n@media print {\n  .x {\n  }\n}\nnav, p {\n}\n", "Styles .card and nav"},
		{"a.yaml", "version: 2\nbuilds:\n  env:\narchives:\n", "Configures builds and archives"},
		{"a.toml", "[tools]\n[tasks.test]\n[[tasks.lint]]\n", "Configures tools and tasks"},
		{"a.bin", "[x]\n", ""},
	} {
		if got := outline(c[0], c[1]); got != c[2] {
			t.Errorf("%s: got %q, want %q", c[0], got, c[2])
		}
	}
}
