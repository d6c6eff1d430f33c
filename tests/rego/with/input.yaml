base: {replicas: 2}
overlays:
  prod: {replicas: 9}
  dev: {debug: true}
