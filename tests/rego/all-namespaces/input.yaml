apiVersion: v1
kind: Service
metadata: {name: edge}
spec:
  type: NodePort
  ports: [{port: 80}, {port: 443, name: tls}]
