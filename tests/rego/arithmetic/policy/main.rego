package main

operations(a, b) := {"+": a + b, "-": a - b, "*": a * b}

warn contains json.marshal([a, b, operations(a, b), [x | x := a / b], [x | x := a % b], (a + b) - b == a]) if {
	some a in input.numbers
	some b in input.numbers
}

warn contains json.marshal([a, floor(a), ceil(a), round(a), abs(a), format_int(a, 16)]) if some a in input.numbers

deny contains sprintf("%v cores add up to 1: %v", [group, total == 1]) if {
	some group in input.requests
	total := sum([units.parse(request) | some request in group])
}

deny contains sprintf("%s is %v bytes", [size, [n | n := units.parse_bytes(size)]]) if some size in input.sizes

deny contains sprintf("large: %v", [[9223372036854775807 + 1, 9223372036854775807 * 3, bits.lsh(1, 70)]])

deny contains sprintf("sorted: %v", [sort([{1}, {"a": 1}, [1], "a", 1, true, null])])
