package main

deny contains sprintf("%s asks for %d MiB", [container.name, bytes / 1048576]) if {
	some container in input.spec.containers
	bytes := units.parse_bytes(container.resources.limits.memory)
	bytes > units.parse_bytes("1Gi")
}

warn contains sprintf("%s has %v cores", [container.name, cores]) if {
	some container in input.spec.containers
	cores := units.parse(container.resources.limits.cpu)
	cores < 0.5
}

warn contains sprintf("weight %d", [to_number(input.metadata.annotations.weight) + 1])
