apiVersion: v1
kind: Namespace
metadata:
  name: poolguard
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata: { name: self-signed, namespace: poolguard }
spec:
  selfSigned: {}
---
# The API server trusts this authority, which keeps its key. If it trusted the server's own certificate, each renewal
# would refuse writes until the pods had read the new one.
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: { name: poolguard-ca, namespace: poolguard }
spec:
  isCA: true
  commonName: poolguard-ca
  secretName: poolguard-ca
  duration: 87600h
  privateKey: { rotationPolicy: Never }
  issuerRef: { name: self-signed }
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata: { name: poolguard-ca, namespace: poolguard }
spec:
  ca: { secretName: poolguard-ca }
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: { name: poolguard, namespace: poolguard }
spec:
  secretName: poolguard-tls
  dnsNames: [poolguard.poolguard.svc]
  issuerRef: { name: poolguard-ca }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: poolguard, namespace: poolguard }
spec:
  replicas: 2
  selector:
    matchLabels: { app: poolguard }
  template:
    metadata:
      labels: { app: poolguard }
    spec:
      automountServiceAccountToken: false
      containers:
        - name: poolguard
          image: ghcr.io/OWNER/poolguard:0.1.0 # or your own build of the Dockerfile
          command: [poolguard, serve]
          args:
            - --webhook-addr=0.0.0.0:8443
            - --webhook-cert=/tls/tls.crt
            - --webhook-key=/tls/tls.key
          ports:
            - { name: webhook, containerPort: 8443 }
          readinessProbe:
            tcpSocket: { port: webhook }
          resources:
            requests: { cpu: 100m, memory: 128Mi }
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
            readOnlyRootFilesystem: true
            runAsNonRoot: true
            runAsUser: 65532
          volumeMounts:
            - { name: tls, mountPath: /tls, readOnly: true }
      volumes:
        - name: tls
          secret: { secretName: poolguard-tls }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: { name: poolguard, namespace: poolguard }
spec:
  minAvailable: 1
  selector:
    matchLabels: { app: poolguard }
---
apiVersion: v1
kind: Service
metadata: { name: poolguard, namespace: poolguard }
spec:
  selector: { app: poolguard }
  ports:
    - { port: 443, targetPort: webhook }
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: poolguard
  annotations:
    cert-manager.io/inject-ca-from: poolguard/poolguard-ca
webhooks:
  - name: pools.poolguard.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: Fail
    clientConfig:
      service: { name: poolguard, namespace: poolguard, path: /validate }
    rules:
      - operations: [CREATE, UPDATE]
        apiVersions: ["*"]
        apiGroups:
          - apiextensions.crossplane.io
          - autoscaling.aws.m.upbound.io
          - autoscaling.aws.upbound.io
          - cluster.x-k8s.io
          - container.cnrm.cloud.google.com
          - container.gcp.m.upbound.io
          - container.gcp.upbound.io
          - containerservice.azure.com
          - containerservice.azure.m.upbound.io
          - containerservice.azure.upbound.io
          - eks.aws.m.upbound.io
          - eks.aws.upbound.io
          - eks.services.k8s.aws
          - karpenter.sh
        resources:
          - autoscalinggroups
          - clusters
          - compositions
          - containernodepools
          - kubernetesclusternodepools
          - kubernetesclusters
          - machinedeployments
          - machinepools
          - machinesets
          - managedclusters
          - managedclustersagentpools
          - nodegroups
          - nodepools
