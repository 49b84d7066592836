# Keeps 25 rooms free, on between 1 and 20 servers.
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: instep
spec:
  fleetName: instep
  policy:
    type: Counter
    counter:
      key: rooms
      bufferSize: 25
      minCapacity: 50
      maxCapacity: 1000
