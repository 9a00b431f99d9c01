package blame

import "testing"

type passList = []func(*draft)

func TestInheritParents(t *testing.T) {
	runPasses(t, passList{inheritParents}, []passCase{
		{name: "kept lines keep their owners", parent: tree{"f": "top sum=A end"}, version: "top sum mine end", want: "- A ? -"},
		{name: "a new layout", parent: tree{"f": "top sum=A end"}, version: "top sum3 end", want: "- A,reformat -"},
		{name: "a move in the file", parent: tree{"f": "sum=A top send save end"}, version: "top send save end sum", want: "- - - - A,move"},
		{name: "an edit stays open", parent: tree{"f": "top sum=A end"}, version: "top sum2 end", want: "- ? -"},
		{name: "an isolated line stays open", parent: tree{"f": "top sum=A ret=A send=A end"}, version: "top mine ret yours end", want: "- ? ? ? -"},
		{name: "the first parent wins", parent: tree{"f": "top sum=A"}, merged: tree{"f": "top sum=B send=B"}, version: "top sum send", want: "- A B"},
		{name: "a new file", version: "top sum", want: "? ?"},
	})
}

func TestLendOwnName(t *testing.T) {
	parent := tree{"f": "top end"}
	runPasses(t, passList{inheritParents, lendOwnName}, []passCase{
		{name: "an identical witness lends all", parent: parent, witnesses: []fakeWitness{{file: "top ret=A mine end"}}, version: "top ret mine end", want: "- A - -"},
		{name: "a believed hunk", parent: parent, witnesses: []fakeWitness{{file: "top sum=A send=A end"}}, version: "top sum send mine end", want: "- A A ? -"},
		{name: "a doubted hunk", parent: parent, witnesses: []fakeWitness{{file: "top sum=A send=A save=A end"}}, version: "top sum end", want: "- ? -"},
		{
			name: "the rest of a witness that is mostly here", parent: parent, version: "top sum send save end warn", want: "- A A A - B",
			witnesses: []fakeWitness{{file: "top sum=A send=A save=A end warn=B mine=B yours=B"}},
		},
		{
			name: "the best fit wins", parent: parent, version: "top sum send end", want: "- A A -",
			witnesses: []fakeWitness{{file: "top sum=A send=A end"}, {file: "top sum=B end"}},
		},
		{
			name: "then the latest", parent: parent, version: "top sum mine end", want: "- A ? -",
			witnesses: []fakeWitness{{file: "top sum=A end", latest: true}, {file: "top sum=B end"}},
		},
		{
			name: "then the newest", parent: parent, version: "top sum end", want: "- B -",
			witnesses: []fakeWitness{{file: "top sum=A end"}, {file: "top sum=B end"}},
		},
		{
			name: "the latest overrules a parent", parent: tree{"f": "top ret=A end"}, version: "top ret sum end", want: "- B B -",
			witnesses: []fakeWitness{{file: "top ret=B sum=B end", latest: true}},
		},
		{
			name: "an older one does not", parent: tree{"f": "top ret=A end"}, version: "top ret sum end", want: "- A B -",
			witnesses: []fakeWitness{{file: "top ret=B sum=B end"}},
		},
		{name: "another name waits", parent: parent, witnesses: []fakeWitness{{file: "top sum=A end", search: anyName}}, version: "top sum end", want: "- ? -"},
	})
}

func TestInheritOriginal(t *testing.T) {
	original := "top sum=A send=A end"
	witnesses := []fakeWitness{{path: "g", file: original}}
	runPasses(t, passList{inheritOriginal}, []passCase{
		{name: "a rename", parent: tree{"g": original}, version: "top sum send mine", want: "- A,rename:g A,rename:g ?"},
		{name: "the more similar of two", parent: tree{"g": "top sum=B save", "h": original}, version: "top sum send", want: "- A,rename:h A,rename:h"},
		{name: "under half is no rename", parent: tree{"g": original}, version: "sum mine yours", want: "? ? ?"},
		{name: "a copy", parent: tree{"g": original}, others: tree{"g": original}, witnesses: witnesses, version: "top sum send end", want: "- A,copy:g A,copy:g -"},
		{name: "77% is no copy", parent: tree{"g": original}, others: tree{"g": original}, witnesses: witnesses, version: "top sum send", want: "? ? ?"},
		{name: "the parent has the file", parent: tree{"f": "mine", "g": original}, version: "top sum send end", want: "? ? ? ?"},
	})
}

func TestLendAnyName(t *testing.T) {
	runPasses(t, passList{inheritParents, lendAnyName}, []passCase{
		{name: "a new file", witnesses: []fakeWitness{{path: "g", file: "sum=A send=A", search: anyName}}, version: "sum send mine", want: "A A ?"},
		{name: "a stray line", witnesses: []fakeWitness{{path: "g", file: "sum=A send=A save=A", search: anyName}}, version: "mine send yours", want: "? ? ?"},
		{
			name: "two witnesses lend a part each", parent: tree{"f": "top end"}, version: "sum top end send", want: "A - - B",
			witnesses: []fakeWitness{{file: "sum=A top end", search: anyName}, {file: "top end send=B", search: anyName}},
		},
	})
}

func TestFollowMoves(t *testing.T) {
	one, two := "mine sum=A yours", "mine sum=A send=A yours"
	parent, left := tree{"f": "top end", "g": "mine yours"}, tree{"g": "mine yours"}
	runPasses(t, passList{inheritParents, followMoves}, []passCase{
		{
			name: "a committed line", parent: tree{"f": "top end", "g": one}, others: left, witnesses: []fakeWitness{{path: "g", file: one}},
			version: "top sum end", want: "- A,move:g -",
		},
		{
			name: "a copy is no move", parent: tree{"f": "top end", "g": one}, others: tree{"g": one}, witnesses: []fakeWitness{{path: "g", file: one}},
			version: "top sum end", want: "- ? -",
		},
		{name: "an uncommitted line", parent: parent, others: left, witnesses: []fakeWitness{{path: "g", file: one, onParent: true}}, version: "top sum end", want: "- A,move:g -"},
		{name: "one line from another base", parent: parent, others: left, witnesses: []fakeWitness{{path: "g", file: one}}, version: "top sum end", want: "- ? -"},
		{
			name: "two lines from another base", parent: parent, others: left, witnesses: []fakeWitness{{path: "g", file: two}},
			version: "top sum send end", want: "- A,move:g A,move:g -",
		},
		{name: "two lines from a file that is long gone", parent: tree{"f": "top end"}, witnesses: []fakeWitness{{path: "g", file: two}}, version: "top sum send end", want: "- ? ? -"},
		{name: "lines that a window removed", parent: parent, others: left, witnesses: []fakeWitness{{path: "g", file: two, removed: true}}, version: "top sum send end", want: "- ? ? -"},
	})
}

func TestLendInterrupted(t *testing.T) {
	interrupter := fakeWitness{file: "top sum send=B end", latest: true}
	runPasses(t, passList{inheritParents, lendOwnName, lendInterrupted}, []passCase{
		{name: "nothing was interrupted", parent: tree{"f": "top end"}, witnesses: []fakeWitness{interrupter}, version: "top sum send end", want: "- - B -"},
		{
			name: "a line that was taken for a person's", parent: tree{"f": "top end"}, version: "top sum send end", want: "- A B -",
			witnesses: []fakeWitness{interrupter, {file: "top sum=A end", search: interrupted}},
		},
		{
			name: "a parent's line is not reopened", parent: tree{"f": "top sum end"}, version: "top sum send end", want: "- - B -",
			witnesses: []fakeWitness{interrupter, {file: "top sum=A end", search: interrupted}},
		},
	})
}

func TestInheritIsolated(t *testing.T) {
	parent, version := tree{"f": "top sum=A ret=A send=A end"}, "top mine ret yours end"
	runPasses(t, passList{inheritParents, inheritIsolated}, []passCase{
		{name: "a line that one record has", parent: parent, witnesses: []fakeWitness{{file: "ret=A"}}, version: version, want: "- ? A ? -"},
		{name: "a line that two have", parent: parent, witnesses: []fakeWitness{{file: "ret=A"}, {file: "ret=B"}}, version: version, want: "- ? ? ? -"},
		{name: "a line that the parent repeats", parent: tree{"f": parent["f"] + " ret"}, version: version + " ret", want: "- ? ? ? - -"},
	})
}

func TestMarkEdited(t *testing.T) {
	parent := tree{"f": "top sum=A end"}
	runPasses(t, passList{inheritParents, lendOwnName, markEdited}, []passCase{
		{name: "an agent's line", parent: parent, version: "top sum2 end", want: "- A,edit -"},
		{name: "a person's line", parent: tree{"f": "top sum end"}, version: "top sum2 end", want: "- ? -"},
		{name: "a line rewritten outright", parent: parent, version: "top mine end", want: "- ? -"},
		{name: "an agent made the edit", parent: parent, witnesses: []fakeWitness{{file: "top sum2=B end"}}, version: "top sum2 end", want: "- B -"},
		{name: "a tie goes to the latest witness", parent: parent, witnesses: []fakeWitness{{file: "top sum=B end", latest: true}}, version: "top sum2 end", want: "- B,edit -"},
		{name: "and else to the parent", parent: parent, witnesses: []fakeWitness{{file: "top sum=B end"}}, version: "top sum2 end", want: "- A,edit -"},
	})
}

func TestApplyPublished(t *testing.T) {
	parent := tree{"f": "top sum=A"}
	runPasses(t, passList{inheritParents, applyPublished}, []passCase{
		{name: "it fills gaps and erases nothing", parent: parent, published: "top=B sum send=B", version: "top sum send", want: "B A B"},
		{name: "it replaces another teammate's claim", parent: parent, published: "top sum=B", version: "top sum", want: "- B"},
		{name: "it cannot deny what was recorded here", parent: parent, recorded: "A", published: "top sum=B", version: "top sum", want: "- A"},
	})
}

func TestOrderOfPasses(t *testing.T) {
	runPasses(t, passes(), []passCase{
		{name: "a witness before a rename", parent: tree{"g": "sum=A send=A"}, witnesses: []fakeWitness{{file: "sum=B send=B"}}, version: "sum send", want: "B B"},
		{
			name: "a rename before other names", parent: tree{"g": "sum=A send=A"}, witnesses: []fakeWitness{{file: "sum=B send=B", search: anyName}},
			version: "sum send", want: "A,rename:g A,rename:g",
		},
		{
			name: "a move before an edit", parent: tree{"f": "top sum=A end", "g": "mine sum2=B yours"}, others: tree{"g": "mine yours"},
			witnesses: []fakeWitness{{path: "g", file: "mine sum2=B yours"}}, version: "top sum2 end", want: "- B,move:g -",
		},
		{
			name: "a witness before an isolated line", parent: tree{"f": "top sum=A ret=A send=A end"},
			witnesses: []fakeWitness{{file: "top mine=B ret=B yours=B end"}}, version: "top mine ret yours end", want: "- B B B -",
		},
	})
}
