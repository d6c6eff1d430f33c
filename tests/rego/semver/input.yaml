dependencies:
  - {name: cache, version: v1.9.3}
  - {name: queue, version: 1.10.0-rc.1}
  - {name: store, version: 1.10.0+build.7}
  - {name: proxy, version: ^2.0}
