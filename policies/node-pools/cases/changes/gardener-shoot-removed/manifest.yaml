apiVersion: core.gardener.cloud/v1beta1
kind: Shoot
metadata: {name: lab}
spec:
  provider:
    workers: [{name: amber, minimum: 2, maximum: 4}]
