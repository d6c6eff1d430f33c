package main

default hardened = false

hardened {
	input.spec.template.spec.securityContext.runAsNonRoot
}

pinned(image) {
	contains(image, "@sha256:")
} {
	re_match(`:v?\d+\.\d+`, image)
}

deny[msg] {
	input.kind = "Deployment"
	not hardened
	msg = sprintf("%s may run as root", [input.metadata.name])
}

deny[msg] {
	container := input.spec.template.spec.containers[_]
	not pinned(container.image)
	sprintf("%s is not pinned", [container.image], msg)
}

warn[msg] {
	input.spec.replicas < 2
	msg := "one replica"
} {
	not input.spec.strategy
	msg := "no strategy"
}
