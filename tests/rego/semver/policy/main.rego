package main

deny contains sprintf("%s %s is older than 1.10.0", [chart.name, chart.version]) if {
	some chart in input.dependencies
	semver.compare(chart.version, "1.10.0") < 0
}

warn contains sprintf("%s is not pinned", [chart.name]) if {
	some chart in input.dependencies
	not semver.is_valid(chart.version)
}
