package diff

import "testing"

func TestWeightlessLines(t *testing.T) {
	expectAlignments(t, []example{
		{"belong to a rewritten block", `
begin()
if ready {
	launch(rocket)

	cheer()
}
end()`, `
S1|begin()
N |for _, row := range table {
N |	sum += row.amount
N |
N |	count++
N |}
S7|end()`},
		{"stay between edited lines", `
if count > 1 {
	report(count, 1)
}

finish(count, 1)`, `
E1|if count > 2 {
E2|	report(count, 2)
S3|}
S4|
E5|finish(count, 2)`},
		{"the outer brace of a wrapper is new", `
for x in xs {
	use(x)
}
done()`, `
N |if enabled {
R1|	for x in xs {
R2|		use(x)
R3|	}
N |}
S4|done()`},
		{"a wrapper at the end of a function", `
func f() {
	work()
}`, `
S1|func f() {
N |	if enabled {
R2|		work()
N |	}
S3|}`},
		{"unwrapping keeps the inner brace", `
if enabled {
	for x in xs {
		use(x)
	}
}`, `
R2|for x in xs {
R3|	use(x)
R4|}`},
		{"a brace follows its opener past new lines", `
func f() {
	work()
}`, `
S1|func f() {
S2|	work()
N |	rest()
S3|}
N |
N |func other(n int) {
N |	panic(n)
N |}`},
		{"a comma after a brace is layout", `
"a": {
  "n": 1
}`, `
S1|"a": {
S2|  "n": 1
R3|},
N |"other": {
N |  "list": []
N |}`},
		{"changed punctuation is edited", "run(\n\tjob\n)", "S1|run(\nS2|\tjob\nE3|)()"},
	})
}

func TestRepeatedLinesGoWithTheInsertedCopy(t *testing.T) {
	expectAlignments(t, []example{
		{"an annotation", `
class T {
  @Test
  void adds() {
    check(1);
  }
}`, `
S1|class T {
N |  @Test
N |  void rejectsNull() {
N |    fails(null);
N |  }
N |
S2|  @Test
S3|  void adds() {
S4|    check(1);
S5|  }
S6|}`},
		{"a doc comment above an edited one", `
let a;

/**
 * Opens the store.
 */
open();`, `
S1|let a;
S2|
N |/**
N | * Counts rows.
N | */
N |count(rows, all);
N |
S3|/**
E4| * Opens the whole store.
S5| */
S6|open();`},
		{"an error check", `
a, err := first()
if err != nil {
	return err
}
use(a)`, `
S1|a, err := first()
S2|if err != nil {
S3|	return err
S4|}
N |b, err := second()
N |if err != nil {
N |	return err
N |}
S5|use(a)`},
		{"an element of a list", `
[
  {
    "id": 1
  }
]`, `
S1|[
N |  {
N |    "name": "x"
N |  },
S2|  {
S3|    "id": 1
S4|  }
S5|]`},
		{"and leave with the deleted copy", `
setup()

@test
def first(): pass

@test
def second(): pass`, `
S1|setup()
S2|
S6|@test
S7|def second(): pass`},
	})
}
