apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: pools
spec:
  compositeTypeRef:
    apiVersion: example.test/v1
    kind: XPool
  mode: Pipeline
  pipeline:
    - step: render
      functionRef:
        name: function-patch-and-transform
      input:
        apiVersion: pt.fn.crossplane.io/v1beta1
        kind: Resources
        resources:
          - name: starting
            base:
              apiVersion: eks.aws.upbound.io/v1beta2
              kind: NodeGroup
              spec:
                forProvider:
                  scalingConfig:
                    minSize: 1
                    maxSize: 9
            patches:
              - fromFieldPath: spec.size
                toFieldPath: spec.initProvider.scalingConfig.desiredSize
              - type: ToCompositeFieldPath
                fromFieldPath: spec.forProvider.scalingConfig.desiredSize
          - name: fixed
            base:
              apiVersion: eks.aws.upbound.io/v1beta2
              kind: NodeGroup
              spec:
                forProvider:
                  scalingConfig:
                    minSize: 3
                    maxSize: 3
            patches:
              - fromFieldPath: spec.size
                toFieldPath: spec.forProvider.scalingConfig.desiredSize
