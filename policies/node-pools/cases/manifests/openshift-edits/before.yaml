apiVersion: machine.openshift.io/v1beta1
kind: MachineSet
metadata:
  name: a
  namespace: openshift-machine-api
spec:
  replicas: 3
  selector:
    matchLabels: {set: a}
---
apiVersion: machine.openshift.io/v1beta1
kind: MachineSet
metadata:
  name: b
  namespace: openshift-machine-api
spec:
  replicas: 3
  template: {spec: {providerSpec: {value: {instanceType: m6i.large}}}}
