apiVersion: v1
kind: ConfigMap
metadata: {name: app}
data:
  app.yaml: |
    base: &base {trace: on, filter: "a<b"}
    prod:
      <<: *base
      workers: 4
  flags.json: '{"beta": {"on": true, "until": 3}}'
  broken.json: '{"a":'
  banner: |
    aGVsbG8g
    d29ybGQ=
