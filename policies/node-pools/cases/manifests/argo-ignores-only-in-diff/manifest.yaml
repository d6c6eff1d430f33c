apiVersion: machine.openshift.io/v1beta1
kind: MachineSet
metadata:
  name: a
  namespace: openshift-machine-api
spec:
  replicas: 3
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
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: machines
spec:
  ignoreDifferences:
    - {group: machine.openshift.io, kind: MachineSet, jsonPointers: [/spec/replicas]}
  syncPolicy:
    syncOptions: [CreateNamespace=true]
