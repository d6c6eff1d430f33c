package main

default budget(_) := 1

budget("gold") := 8

budget("silver") := 4

replicas(service) := service.replicas if service.enabled

else := 2

size(n) := "large" if n > 6

else := "medium" if n > 1

else := "small"

exempt({"name": name}) if startswith(name, "test-")

deny contains msg if {
	some service in input.services
	not exempt({"name": service.name})
	replicas(service) > budget(service.tier)
	msg := sprintf("%s is too %s", [service.name, size(replicas(service))])
}
