# Takes one room, filling servers that are already in use first: kubectl create -f allocation.yaml -o yaml
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
spec:
  scheduling: Packed
  priorities:
    - {type: Counter, key: rooms, order: Ascending}
  selectors:
    - gameServerState: Allocated
      matchLabels: {agones.dev/fleet: instep}
      matchExpressions: # Not a server that is on its way back to Ready, which would forget this room.
        - {key: agones.dev/sdk-leaving, operator: NotIn, values: ["true"]}
      counters:
        rooms: {minAvailable: 1}
    - gameServerState: Ready
      matchLabels: {agones.dev/fleet: instep}
      counters:
        rooms: {minAvailable: 1}
  counters:
    rooms: {action: Increment, amount: 1}
