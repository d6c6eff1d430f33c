images:
  trusted: [quay.example.test/]
