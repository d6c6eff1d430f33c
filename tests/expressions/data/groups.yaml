base: &base
  min: 1
  max: 2.5
  spot: yes
web:
  <<: *base
  max: 9
  size: 10Gi
  zones: [a, "b", ~]
  script: |
    one
    two
