package diff

import "testing"

const twoFunctions = `
func area(shape Shape) int {
	width := shape.Right - shape.Left
	height := shape.Bottom - shape.Top
	return width * height
}

func main() {
	one()
	two()
	three()
	four()
}
`

const mainKept = `
S7 |func main() {
S8 |	one()
S9 |	two()
S10|	three()
S11|	four()
S12|}
N  |
`

func TestMovesWithinAText(t *testing.T) {
	expectAlignments(t, []example{
		{"a block takes its brace along", twoFunctions, mainKept + `M1|func area(shape Shape) int {
M2|	width := shape.Right - shape.Left
M3|	height := shape.Bottom - shape.Top
M4|	return width * height
M5|}`},
		{"edited inside", twoFunctions, mainKept + `M1|func area(shape Shape) int {
E2|	width := shape.Right - shape.Left + 1
N |	log.Print("measured")
M3|	height := shape.Bottom - shape.Top
M4|	return width * height
M5|}`},
		{"edited at its edges", twoFunctions, mainKept + `E1|func Area(shape *Shape) int {
M2|	width := shape.Right - shape.Left
M3|	height := shape.Bottom - shape.Top
E4|	return width * height / 2
M5|}`},
		{"indented and re-wrapped", twoFunctions, mainKept + `M1|  func area(shape Shape) int {
M2|    width := shape.Right -
M2|      shape.Left
M3|    height := shape.Bottom - shape.Top
M4|    return width * height
M5|  }`},
		{"sorted imports", "import sys\nimport os\nimport re", "S2|import os\nS3|import re\nM1|import sys"},
		{"a copy is new", "total = price * quantity + shipping\nsave()", `
S1|total = price * quantity + shipping
S2|save()
N |total = price * quantity + shipping`},
		{"a common short line is not followed", "a()\nbreak\nb()\nbreak\nc()\nd()", `
S1|a()
S3|b()
S4|break
S5|c()
S6|d()
N |break`},
	})
}

func TestMovesBetweenTexts(t *testing.T) {
	for _, c := range []struct {
		example
		available, wanted []bool
	}{
		{example: example{"a block in a new layout", twoFunctions, `
N |package shapes
M1|func area(shape Shape) int {
M2|  width := shape.Right-shape.Left;
N |  height := shape.Bottom - shape.Top + 1
M4|  return width*height;
M5|}
M6|
N |var unit = 1`}},
		{example: example{"too light", twoFunctions, "N|one()\nN|two()"}},
		{example: example{"one source for one block", "connect(primaryDatabaseHost)", `
M1|connect(primaryDatabaseHost)
N |connect(primaryDatabaseHost)`}},
		{example{"only available lines", "connect(primaryDatabaseHost)\nconnect(replicaDatabaseHost)", `
N |connect(primaryDatabaseHost)
M2|connect(replicaDatabaseHost)`}, []bool{false, true}, nil},
		{example{"only wanted lines", "connect(primaryDatabaseHost)\n}", "M1|connect(primaryDatabaseHost)\nN|}"}, nil, []bool{true, false}},
	} {
		t.Run(c.name, func(t *testing.T) {
			old, new, want := c.texts()
			expectLinks(t, new, Moves(old, c.available, new, c.wanted), want)
		})
	}
}
