jobs:
  - {name: lint, image: docker.example.test/lint, registry: docker.example.test, stage: pre, retry: true}
  - {name: notify}
