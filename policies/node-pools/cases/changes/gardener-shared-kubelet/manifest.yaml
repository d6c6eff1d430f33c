apiVersion: core.gardener.cloud/v1beta1
kind: Shoot
metadata:
  name: s
  namespace: fleet
spec:
  kubernetes:
    version: 1.32.1
    kubelet:
      kubeReserved:
        cpu: 200m
  provider:
    workers:
    - name: a
      minimum: 3
      maximum: 6
      zones:
      - a
      - b
      - c
      machine:
        type: a
        image:
          name: g
          version: '1'
      volume:
        size: 50Gi
