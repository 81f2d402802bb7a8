# Nodes and NATS. PostgreSQL is yours to provide, with its URL in a secret; docs/scaling.md says what it must offer:
#   kubectl create secret generic dots-and-boxes --from-literal=database-url=postgres://…
# Put in your own image, name and pod network, then: kubectl apply --filename kubernetes.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  name: dots-and-boxes
spec:
  replicas: 3
  strategy:
    rollingUpdate: { maxSurge: 1, maxUnavailable: 0 }
  # Time for the players of one node to settle on the others, before the next one stops.
  minReadySeconds: 10
  selector:
    matchLabels: { app: dots-and-boxes }
  template:
    metadata:
      labels: { app: dots-and-boxes }
      annotations: { prometheus.io/scrape: "true", prometheus.io/port: "8081" }
    spec:
      # Kubernetes would set DOTS_AND_BOXES_* variables, which the server refuses as unknown settings.
      enableServiceLinks: false
      automountServiceAccountToken: false
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app: dots-and-boxes }
      containers:
        - name: node
          image: registry.example.com/dots-and-boxes:0.1.0
          env:
            - name: DOTS_DATABASE_URL
              valueFrom:
                secretKeyRef: { name: dots-and-boxes, key: database-url }
            - { name: DOTS_NATS_URL, value: "nats://dots-nats:4222" }
            - { name: DOTS_PUBLIC_URL, value: "https://dots.example.com/" }
            # The network of the ingress controller's pods.
            - { name: DOTS_TRUSTED_PROXIES, value: 10.0.0.0/8 }
            - { name: DOTS_LOG_FORMAT, value: json }
          ports:
            - { name: http, containerPort: 8080 }
            - { name: admin, containerPort: 8081 }
          # Not /readyz: in an outage every node fails that, and the ingress would cut off those who are waiting it out.
          readinessProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 2
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            initialDelaySeconds: 30
          lifecycle:
            # The ingress learns only now that this node is going.
            preStop:
              exec: { command: [sleep, "3"] }
          resources:
            requests: { cpu: 500m, memory: 256Mi }
            limits: { memory: 2Gi }
          securityContext:
            runAsNonRoot: true
            runAsUser: 10001
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
            seccompProfile: { type: RuntimeDefault }
---
apiVersion: v1
kind: Service
metadata:
  name: dots-and-boxes
spec:
  selector: { app: dots-and-boxes }
  ports:
    - { name: http, port: 80, targetPort: http }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: dots-and-boxes
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app: dots-and-boxes }
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: dots-and-boxes
spec:
  tls:
    - { hosts: [dots.example.com], secretName: dots-and-boxes-tls }
  rules:
    - host: dots.example.com
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: dots-and-boxes
                port: { name: http }
---
# NATS keeps nothing, so one server will do: while it restarts, play pauses for a few seconds.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: dots-nats
spec:
  replicas: 1
  # Two at once would split the nodes between them.
  strategy: { type: Recreate }
  selector:
    matchLabels: { app: dots-nats }
  template:
    metadata:
      labels: { app: dots-nats }
    spec:
      automountServiceAccountToken: false
      containers:
        - name: nats
          image: nats:2
          ports:
            - { name: client, containerPort: 4222 }
          resources:
            requests: { cpu: 250m, memory: 128Mi }
          securityContext:
            runAsNonRoot: true
            runAsUser: 10001
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
            seccompProfile: { type: RuntimeDefault }
---
apiVersion: v1
kind: Service
metadata:
  name: dots-nats
spec:
  selector: { app: dots-nats }
  ports:
    - { name: client, port: 4222 }
---
# Whoever reaches NATS is trusted as a node.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: dots-nats
spec:
  podSelector:
    matchLabels: { app: dots-nats }
  ingress:
    - from:
        - podSelector:
            matchLabels: { app: dots-and-boxes }
