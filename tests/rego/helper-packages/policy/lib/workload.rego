package lib.workload

pod := input.spec.jobTemplate.spec.template.spec if input.kind == "CronJob"

pod := input.spec if input.kind == "Pod"

containers contains container if some container in pod.containers

containers contains container if some container in pod.initContainers

say(text) := sprintf("%s/%s: %s", [input.kind, input.metadata.name, text])
