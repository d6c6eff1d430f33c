package main

zones[pool.env] contains pool.zone if some pool in input.pools

zones.prod contains "a"

zones.staging contains "c" if false

deny contains sprintf("heads that overlap: %v", [zones])

deny contains sprintf("a package: %v", [data.lib])

deny contains sprintf("with replaces a function inside its package: %v", [size]) if {
	size := data.lib.size with data.lib.double as 5
}

deny contains sprintf("with replaces a builtin: %v", [found]) if found := regex.match("a", "b") with regex.match as true

twice(x) := data.lib.double(data.lib.double(x))

deny contains sprintf("a stand-in calls the real function: %v", [size]) if {
	size := data.lib.size with data.lib.double as twice
}

deny contains sprintf("a data file has numbers as text: %v", [[data.ports[_][443], data.ports["0"]]])

deny_bad contains "an exception is a list"

exception contains input.pools[0].zone
