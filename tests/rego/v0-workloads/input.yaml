apiVersion: apps/v1
kind: Deployment
metadata: {name: ledger}
spec:
  replicas: 1
  template:
    spec:
      containers:
        - {name: app, image: "ledger:v2.4"}
        - {name: proxy, image: "envoy:latest"}
