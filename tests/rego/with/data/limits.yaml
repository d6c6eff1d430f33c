limits:
  replicas: 5
