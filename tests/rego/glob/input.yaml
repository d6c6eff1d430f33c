images: ["ghcr.example.test/team/app:main", "ghcr.example.test/team/db:16"]
resources: ["arn:aws:s3:::logs", "arn:aws:s3:::logs:extra"]
hosts: [www.example.test, a.b.example.test]
