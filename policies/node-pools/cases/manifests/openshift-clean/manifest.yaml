apiVersion: machine.openshift.io/v1beta1
kind: MachineSet
metadata:
  name: a
  namespace: openshift-machine-api
spec:
  selector:
    matchLabels: {set: a}
---
apiVersion: autoscaling.openshift.io/v1beta1
kind: MachineAutoscaler
metadata:
  name: a
  namespace: openshift-machine-api
spec:
  minReplicas: 1
  maxReplicas: 9
  scaleTargetRef: {apiVersion: machine.openshift.io/v1beta1, kind: MachineSet, name: a}
---
apiVersion: machine.openshift.io/v1beta1
kind: MachineSet
metadata:
  name: b
  namespace: openshift-machine-api
spec:
  replicas: 3
