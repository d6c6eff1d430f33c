package main

import data.one.limit

size := 9

same(x, x) := true

deny contains sprintf("a parameter that stands twice: %v", [[x | some x in input.pair; same(x, 1)]])

deny contains sprintf("some hides a rule: %v", [size]) if some size in input.pair

deny contains sprintf("a comprehension has its own names: %v", [[x, y]]) if {
	x := 1
	y := [x | x := input.pair[_]]
}

deny contains sprintf("an import holds for its file: %v", [[limit, other_limit]])

deny contains sprintf("an output argument: %v", [length]) if count(input.pair, length)

deny contains "a negated call takes an output argument" if not startswith(input.text, "b", true)

deny contains sprintf("walk: %v", [path]) if {
	[path, 3] = walk(input)
	not walk(input, [path, 4])
}

deny contains "equal by name is ==" if not equal(input.missing, 1)

test_stage if input.text == "other"

test_stage if input.text == "ab"

deny contains "a helper may be named like a test" if test_stage
