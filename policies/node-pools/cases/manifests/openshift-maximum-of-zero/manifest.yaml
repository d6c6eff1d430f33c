apiVersion: machine.openshift.io/v1beta1
kind: MachineSet
metadata:
  name: o
  namespace: fleet
spec:
  selector:
    matchLabels:
      a: b
  template:
    spec:
      providerSpec:
        value:
          instanceType: a
---
apiVersion: autoscaling.openshift.io/v1beta1
kind: MachineAutoscaler
metadata:
  name: x
  namespace: fleet
spec:
  minReplicas: 0
  maxReplicas: 0
  scaleTargetRef:
    kind: MachineSet
    name: o
