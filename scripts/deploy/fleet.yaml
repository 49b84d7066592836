# Needs the image built from Dockerfile, in a registry that the cluster can reach, and the ticket key:
#   kubectl create secret generic instep --from-literal=ticket-keys="$(openssl rand -hex 32)"
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: instep
spec:
  replicas: 1
  template:
    spec:
      ports:
        - name: game
          portPolicy: Dynamic
          containerPort: 7777
          protocol: TCPUDP
      health:
        initialDelaySeconds: 10
        periodSeconds: 5
        failureThreshold: 3
      counters:
        rooms:
          count: 0
          capacity: 50 # The same as --max-matches.
      template:
        metadata:
          annotations:
            prometheus.io/scrape: "true"
            prometheus.io/port: "9464"
        spec:
          terminationGracePeriodSeconds: 330 # Longer than --drain-seconds.
          containers:
            - name: instep
              image: instep-server:0.1.0
              # To keep desync reports or replays, mount a volume and name it here.
              args: [--max-matches, "50", --threads, "1", --drain-seconds, "300", --reports, ""]
              env:
                - name: INSTEP_TICKET_KEYS
                  valueFrom:
                    secretKeyRef: {name: instep, key: ticket-keys}
              resources:
                requests: {cpu: "1", memory: 256Mi}
                limits: {memory: 512Mi} # A CPU limit would throttle the server in the middle of a tick.
              securityContext:
                runAsNonRoot: true
                readOnlyRootFilesystem: true
                allowPrivilegeEscalation: false
