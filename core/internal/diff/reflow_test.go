package diff

import "testing"

func TestRewrapping(t *testing.T) {
	expectAlignments(t, []example{
		{"split", `return Point(row["x"], row["y"])`, `
R1|return Point(
R1|	row['x'],
R1|	row['y'],
R1|)`},
		{"joined", "draw(\n\tleft,\n\tright,\n);\nnext()", "R1-4|draw(left, right)\nS5|next()"},
		{"statements on their own lines", "if x { a(); b() }", "R1|if x {\nR1|\ta()\nR1|\tb()\nR1|}"},
		{"a comment", "// The store keeps each user's\n// records in order.", `
R1  |// The store keeps
R1-2|// each user's records
R2  |// in order.`},
		{"a block comment", "/** Opens the store. */", "R1|/**\nR1| * Opens the store.\nR1| */"},
		{"prose", "It isn't hard to wrap the writer's\nlines again.", "R1|It isn't hard to wrap\nR1-2|the writer's lines again."},
		{"wrapping parentheses", "return ready && willing;", "R1|return (\nR1|\tready &&\nR1|\twilling\nR1|);"},
		{"wrapping parentheses dropped", "return (\n\tready && f(x)\n);", "R1-2|return ready && f(x);"},
		{"an arrow's conditional", "on((code) => (code ? fail() : done()));", `
R1|on(code =>
R1|	code
R1|		? fail()
R1|		: done()
R1|)`},
		{"a hash in a block comment", "while (c === 35 /* # */ && more) {", "R1|while (\nR1|c === 35 /* # */ &&\nR1|more\nR1|) {"},
		{"slashes in a pattern", `ok = /^\w:\/\//.test(s) && more;`, "R1|ok =\n" + `R1|/^\w:\/\//.test(s) &&` + "\nR1|more"},
		{"a piece that reads like a whole line", "if (a) { return false }\nif (b) {\nreturn false\n}\nif (c) { return false }", `
R1|if (a) {
R1|	return false;
R1|}
R2-4|if (b) { return false; }
R5|if (c) {
R5|	return false;
R5|}`},
		{"a union type", `type Side = "left" | "right";`, "R1|type Side =\nR1|\t| \"left\"\nR1|\t| \"right\";"},
		{"a continued command", "make all install", "R1|make all \\\nR1|  install"},
		{"beside an inserted like statement", "send(order, copy)", `
N |send(invoice)
R1|send(
R1|	order,
R1|	copy,
R1|)`},
		{"with an added argument", "send(order, copy)", `
R1|send(
R1|	order,
N |	urgent,
R1|	copy,
R1|)`},
		{"with a changed argument", "send(order, customer.mail(1), copy)", `
R1|send(
R1|	order,
E1|	customer.mail(2),
R1|	copy,
R1|)`},
		{"with a dropped argument", "send(order, customer, copy)", `
R1|send(
R1|	order,
E1|	customer,
R1|)`},
		{"joined without its last item", "from shop import (\n\torder,\n\tcustomer,\n\ttax,\n)", "E1-3|from shop import order, customer"},
		{"joined above a dropped line", "from shop import (\n\torder,\n\tcustomer,\n)\nimport tax", "R1-3|from shop import order, customer"},
		{"joined and changed", "send(\n\torder,\n\tcustomer,\n\tretries + 1,\n)", "E1-4|send(order, customer, retries + 2)"},
		{"a fragment of another line", "return total + tax", "E1|return total\nN|log.flush()"},
	})
}
