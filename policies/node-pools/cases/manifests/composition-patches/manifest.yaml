apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: patch-set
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
        patchSets:
          - name: size
            patches:
              - fromFieldPath: spec.size
                toFieldPath: spec.forProvider.nodeCount
        resources:
          - name: pool
            base:
              apiVersion: containerservice.azure.upbound.io/v1beta2
              kind: KubernetesClusterNodePool
              spec:
                forProvider:
                  autoScalingEnabled: true
                  minCount: 1
                  maxCount: 9
            patches:
              - type: PatchSet
                patchSetName: size
---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: wildcard
spec:
  compositeTypeRef:
    apiVersion: example.test/v1
    kind: XPool
  resources:
    - name: pool
      base:
        apiVersion: eks.aws.upbound.io/v1beta1
        kind: NodeGroup
        spec:
          forProvider:
            scalingConfig:
              - minSize: 1
                maxSize: 9
      patches:
        - fromFieldPath: spec.size
          toFieldPath: spec.forProvider.scalingConfig[*].desiredSize
---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: two-pools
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
          - name: bound
            base:
              apiVersion: eks.aws.upbound.io/v1beta2
              kind: NodeGroup
              spec:
                forProvider:
                  scalingConfig:
                    desiredSize: 2
                    minSize: 2
                    maxSize: 2
            patches:
              - fromFieldPath: spec.size
                toFieldPath: spec.forProvider.scalingConfig.maxSize
          - name: copied
            base:
              apiVersion: container.gcp.upbound.io/v1beta1
              kind: NodePool
              spec:
                forProvider:
                  autoscaling:
                    - minNodeCount: 1
                      maxNodeCount: 9
---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: switch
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
          - name: pool
            base:
              apiVersion: containerservice.azure.upbound.io/v1beta2
              kind: KubernetesClusterNodePool
              spec:
                forProvider:
                  autoScalingEnabled: true
                  minCount: 1
                  maxCount: 9
                  nodeCount: 2
            patches:
              - fromFieldPath: spec.size
                toFieldPath: spec.forProvider.autoScalingEnabled
