nodes:
  - {name: n2, zone: a, cores: 4, ready: true}
  - {name: n1, zone: a, cores: 2, ready: false}
  - {name: n3, zone: b, cores: 8, ready: true}
