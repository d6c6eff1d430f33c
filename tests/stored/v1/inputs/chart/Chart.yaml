apiVersion: v2
name: pools
