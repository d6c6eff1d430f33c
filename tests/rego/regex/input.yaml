apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  labels: {app.tier: web, "équipe": a}
data:
  role: arn:aws:iam::123456789012:role/deploy
  hosts: a , b,c
  greeting: "hello {{ .Name }}"
