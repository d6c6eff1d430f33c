package main

needs[name] := object.get(job, "needs", []) if some name, job in input.jobs

by_runner[job.runner] contains name if some name, job in input.jobs

deny contains sprintf("%s does not wait for the tests", [name]) if {
	some name in by_runner.production
	not "test" in graph.reachable(needs, {name})
}
