# Your game's image, as examples/starter/Dockerfile builds one. Required.
image: ""
imagePullSecrets: []

# One of the two is required: the secrets that join tokens are signed with (`tactus keygen`), or the name of a Secret
# that holds them under the key `keys`, one a line.
keys: []
existingSecret: ""

# Where each server posts its results, such as http://backend/results.
resultUrl: ""
# Where a game's posts go during a match, such as http://backend/posts.
postUrl: ""
# Where a server that is told to stop asks for another to take its rooms, such as http://backend/heirs. With none, it
# drains.
heirUrl: ""
# Whether each pod serves the backend API, on its port 9778. Requests are signed with the keys above.
backendApi: false
# Whether browsers can play, on a port of the node that is the same for TCP and UDP, and from which sites. It cannot be
# used with heirUrl, as a server does not know that port.
web:
  enabled: false
  origins: []
# Further options of `serve`, such as {mode: lockstep, tick-rate: 30}.
options: {}

server:
  rooms: 40
  roomSize: 10
  tickThreads: 1
  drainSeconds: 25
  # Whether a server exits after its last room, instead of returning to Ready.
  exitWhenEmpty: false
  # A core for each tick thread, and a little for the other threads. There is no CPU limit, because a quota would stop
  # the whole server for the rest of each period.
  cpuRequest: 1250m
  memory: 512Mi
  nodeSelector: {}
  tolerations: []
  # Whether a node's drain may evict a server: Never, OnUpgrade or Always. With Never, the node waits for its matches.
  eviction: Never

# Where results wait until they are delivered. Each pod has a folder of its own in the volume, named after the pod.
data:
  # Any volume's source, such as {persistentVolumeClaim: {claimName: matches}} for a ReadWriteMany claim. With none it is
  # an emptyDir, which goes with its pod. The pods' group, 65532, must be able to write to it.
  volume: {}

# The same for a recording of each match. Give it another disk, so that it cannot hold up the results.
recordings:
  enabled: false
  volume: {}

# The first three are in rooms, across the fleet.
autoscaler:
  spareRooms: 20
  minRooms: 40
  maxRooms: 4000
  # Whole servers' worth of rooms to keep free on top of spareRooms, so that a rolling update leaves one Ready.
  readyServers: 1

# For the Prometheus Operator.
monitoring:
  enabled: true
  # kube-prometheus-stack takes only what has its release's name as a label: {release: kube-prometheus-stack}.
  labels: {}
