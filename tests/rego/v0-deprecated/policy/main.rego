package main

# A policy's own function hides the builtin of that name.
contains(list, item) = true {
	list[_] = item
} else = false {
	true
}

violation[{"msg": msg, "details": {"missing": missing}}] {
	missing := set_diff({"eu", "us", "ap"}, cast_set(input.regions))
	count(missing) > 0
	msg := sprintf("not deployed in %v", [missing])
}

deny["a probe is down"] {
	not all([up | up := input.probes[_].up])
	any([up | up := input.probes[_].up])
}

warn["no canary stage"] {
	not contains(input.stages, "canary")
}
