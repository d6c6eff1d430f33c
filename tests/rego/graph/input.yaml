jobs:
  test: {runner: shared}
  build: {runner: shared, needs: [test]}
  deploy: {runner: production, needs: [build]}
  hotfix: {runner: production}
