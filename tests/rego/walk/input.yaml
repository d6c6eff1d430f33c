ingress:
  upstreams: ["https://a.example.test", "http://b.example.test"]
  cache: {debug: yes, ttl: 5}
