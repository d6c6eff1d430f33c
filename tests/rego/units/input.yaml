apiVersion: v1
kind: Pod
metadata: {name: render, annotations: {weight: "41"}}
spec:
  containers:
    - {name: gpu, resources: {limits: {memory: 1.5Gi, cpu: "2"}}}
    - {name: log, resources: {limits: {memory: 64M, cpu: 250m}}}
