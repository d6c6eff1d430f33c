package main

deny contains sprintf("%s should be in %s.yaml", [data.conftest.file.name, lower(input.kind)]) if {
	not startswith(data.conftest.file.name, lower(input.kind))
}
