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
		{"a.yml", "a: 1\n", ""},
		{"a.md", "", ""},
	} {
		if got, _ := purpose(c[0], c[1], lang.Symbols(c[0], c[1]), nil); got != c[2] {
			t.Errorf("%s: got %q, want %q", c[0], got, c[2])
		}
	}
}
