apiVersion: core.gardener.cloud/v1beta1
kind: Shoot
metadata:
  name: lab
spec:
  kubernetes: {version: 1.33.2}
  provider:
    workers:
      - {name: b, minimum: 2, maximum: 6, machine: {type: m6i.large}}
      - {name: a, minimum: 2, maximum: 6, machine: {type: m6i.large}}
