apiVersion: v1
kind: Pod
metadata: {name: cni, namespace: kube-system}
spec: {hostNetwork: true, hostPID: true}
---
apiVersion: v1
kind: Pod
metadata: {name: shop, namespace: web}
spec: {hostNetwork: true}
