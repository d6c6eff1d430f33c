package main

example(ceiling) := {"address": "example", "max": ceiling, "planned": 1, "paths": {"max": "max_size"}}

test_fires_above_the_limit if {
	count(deny_pool_too_large) == 1 with data.poolguard.pools as [example(51)]
}

test_allows_the_limit if {
	count(deny_pool_too_large) == 0 with data.poolguard.pools as [example(50)]
}

test_warns_when_the_size_is_unknown if {
	count(warn_pool_size_unknown) == 1 with data.poolguard.pools as [example("unknown")]
}
