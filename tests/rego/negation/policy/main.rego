package main

registries := {"quay.example.test": true}

# An undefined operand stops a rule before its `not`, except in `==` and in a plain reference.
deny contains sprintf("%s: foreign image", [job.name]) if {
	some job in input.jobs
	not startswith(job.image, "quay.example.test/")
}

deny contains sprintf("%s: unknown registry", [job.name]) if {
	some job in input.jobs
	not registries[job.registry]
}

deny contains sprintf("%s: odd stage", [job.name]) if {
	some job in input.jobs
	not job.stage in {"build", "test"}
}

warn contains sprintf("%s: not retried", [job.name]) if {
	some job in input.jobs
	not job.retry == true
}

warn contains "no reviewers" if not count(input.reviewers) > 0
