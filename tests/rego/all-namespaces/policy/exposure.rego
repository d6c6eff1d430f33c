package checks.exposure

deny contains "a NodePort service" if input.spec.type == "NodePort"
