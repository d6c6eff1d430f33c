apiVersion: core.gardener.cloud/v1beta1
kind: Shoot
metadata:
  name: lab
spec:
  kubernetes: {version: 1.33.1}
  provider:
    workers:
      - {name: a, minimum: 2, maximum: 6, machine: {type: m7i.large}, updateStrategy: AutoInPlaceUpdate}
