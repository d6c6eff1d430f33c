package checks.ports

warn contains sprintf("port %d has no name", [port.port]) if {
	some port in input.spec.ports
	not port.name
}
