# First: kubectl create secret generic bayora --from-literal=token="$(openssl rand -hex 32)"
apiVersion: apps/v1
kind: Deployment
metadata:
  name: bayora
spec:
  replicas: 2
  selector:
    matchLabels: { app: bayora }
  template:
    metadata:
      labels: { app: bayora }
    spec:
      terminationGracePeriodSeconds: 40
      securityContext: { runAsNonRoot: true, fsGroup: 65532 }
      containers:
        - name: bayora
          image: bayora:latest
          args: [serve, "--listen=0.0.0.0:50051", "--metrics=0.0.0.0:9090", --shared-folder=/shared, --drain-delay=10]
          env:
            - name: BAYORA_TOKEN
              valueFrom:
                secretKeyRef: { name: bayora, key: token }
          ports:
            - { name: grpc, containerPort: 50051 }
            - { name: metrics, containerPort: 9090 }
          readinessProbe:
            grpc: { port: 50051 }
            periodSeconds: 2
          resources:
            requests: { cpu: "2", memory: 1Gi }
            limits: { memory: 4Gi }
          volumeMounts:
            - { name: shared, mountPath: /shared }
      volumes:
        - name: shared
          persistentVolumeClaim: { claimName: bayora }
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: bayora
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests: { storage: 10Gi }
---
# Headless, so that a client or a proxy sees every replica and balances calls, not connections.
apiVersion: v1
kind: Service
metadata:
  name: bayora
spec:
  clusterIP: None
  selector: { app: bayora }
  ports:
    - { name: grpc, port: 50051 }
