package main

oversized if input.replicas > data.limits.replicas

deny contains sprintf("%s would be oversized", [name]) if {
	some name, overlay in input.overlays
	oversized with input as object.union(input.base, overlay)
}

warn contains "the base would not fit a limit of one" if {
	oversized with input as input.base with data.limits.replicas as 1
}

warn contains "the base fits" if not is_number(data.limits.replicas) with data.limits.replicas as "many"

region := "eu"

abroad if region != "eu"

warn contains "a rule can be replaced too" if abroad with region as "us"

price(replicas) := replicas * 10

discounted(replicas) := replicas * 5

warn contains "and so can a function" if price(2) == 10 with price as discounted
