package main

import data.lib["node-pools"] as pools

deny contains $"template: {input.name} has {count(input.sizes)}, {input.sizes}, {input.missing} and \{braces}"

deny contains $`raw \d {$"inner {input.name with input.name as "b"}"}`

deny contains sprintf("keywords: %v", [[input.if.not, input.if.default[0], rule.else]])

rule.else := 3

deny contains sprintf("operators: %v", [[1 + 2 * 3 - 4 / 2, plus(1, 2), 1 < 2 == true, {1} | {2} & {3}, -1, 2 - -1]])

deny contains sprintf("union or comprehension: %v", [[[a | b, a], [size | some size in input.sizes]]]) if {
	a := {1}
	b := {2}
}

deny contains "a statement may start with a bracket" if {
	size := input.sizes
	(count(size) + 1) == 3
}

deny contains "a set may follow if" if {"a", "b"}[input.name]

deny contains "a key and a value are members" if "a", 1 in input.zones

deny contains sprintf("a package may have brackets: %v", [pools.limit])

spaced (x) := x if is_string(x)

deny contains spaced("a head may have a space")
