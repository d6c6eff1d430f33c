package main

warn contains sprintf(concat("", [verb, " of ", kind, ": %", verb]), [value]) if {
	some verb in ["v", "s", "d", "q", "t", "x", "8v", "-8v|"]
	some kind, value in object.union(object.remove(input, ["ratio"]), {"set": {1, "a"}, "empty set": set()})
}

warn contains sprintf("%v %s %d %f %.1f %8.3f %e %g", [r, r, r, r, r, r, r, r]) if r := input.ratio

warn contains sprintf("%05d %+d %#x %X %o %b %c 100%%", [n, n, n, n, n, n, n]) if n := input.integer

warn contains sprintf("%[2]s before %[1]s", ["a", "b"])

# A message with a mistake in it is still a finding.
deny contains sprintf("%s lacks %s", ["too few"])

deny contains sprintf("%s", ["too", "many", 1])

deny contains sprintf("over 90%", [])
