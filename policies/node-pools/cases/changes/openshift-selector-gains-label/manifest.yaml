apiVersion: machine.openshift.io/v1beta1
kind: MachineSet
metadata:
  name: o
  namespace: fleet
spec:
  replicas: 4
  selector:
    matchLabels:
      a: b
      z: c
  template:
    spec:
      providerSpec:
        value:
          instanceType: a
