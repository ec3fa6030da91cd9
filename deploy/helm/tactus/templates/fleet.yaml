{{- $server := .Values.server }}
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: {{ .Release.Name | quote }}
spec:
  # The autoscaler owns the number of replicas.
  scheduling: Packed
  strategy:
    type: RollingUpdate
  # Agones never deletes an allocated server. It marks those that an update or a smaller fleet leaves over, which then
  # take no more rooms, and exit once their last has closed.
  allocationOverflow:
    labels:
      tactus.dev/accepting: "false"
  template:
    metadata:
      labels:
        tactus.dev/accepting: "true"
    spec:
      eviction:
        safe: {{ $server.eviction | quote }}
      ports:
        - name: game
          portPolicy: Dynamic
          protocol: UDP
          containerPort: 7777
        {{- if .Values.web.enabled }}
        {{- if .Values.heirUrl }}{{ fail "web.enabled cannot be used with heirUrl" }}{{ end }}
        - name: web
          portPolicy: Dynamic
          protocol: TCPUDP
          containerPort: 8080
        {{- end }}
      counters:
        rooms:
          count: 0
          capacity: {{ int $server.rooms }}
        players:
          count: 0
          capacity: {{ mul $server.rooms $server.roomSize }}
      template:
        metadata:
          labels:
            app.kubernetes.io/name: tactus
            app.kubernetes.io/instance: {{ .Release.Name | quote }}
        spec:
          terminationGracePeriodSeconds: {{ add $server.drainSeconds 25 }}
          imagePullSecrets: {{ toJson .Values.imagePullSecrets }}
          nodeSelector: {{ toJson $server.nodeSelector }}
          tolerations: {{ toJson $server.tolerations }}
          securityContext:
            fsGroup: 65532
            fsGroupChangePolicy: OnRootMismatch
          containers:
            - name: server
              image: {{ required "set image to your game's image" .Values.image | quote }}
              args:
                - serve
                - --key-file=/etc/tactus/keys
                # The GameServer's name, so that a token is good for this server alone.
                - --audience=$(POD_NAME)
                - --room-size={{ int $server.roomSize }}
                # Each thread has an even share, and rooms go to them by load.
                - --max-rooms={{ mul $server.rooms $server.tickThreads }}
                - --threads={{ int $server.tickThreads }}
                - --drain-seconds={{ int $server.drainSeconds }}
                - --log-format=json
                - --data-dir=/data
                {{- if .Values.recordings.enabled }}
                - --record=/recordings
                {{- end }}
                {{- if .Values.backendApi }}
                - --backend=0.0.0.0:9778
                {{- end }}
                {{- if .Values.web.enabled }}
                - --web=0.0.0.0:8080
                {{- with .Values.web.origins }}
                - {{ printf "--web-origins=%s" (join "," .) | quote }}
                {{- end }}
                {{- end }}
                {{- with .Values.postUrl }}
                - {{ printf "--post-url=%s" . | quote }}
                {{- end }}
                {{- with .Values.heirUrl }}
                - --accept-rooms
                - {{ printf "--hand-over=%s" . | quote }}
                {{- end }}
                {{- if $server.exitWhenEmpty }}
                - --agones-exit
                {{- end }}
                {{- with .Values.resultUrl }}
                - {{ printf "--result-url=%s" . | quote }}
                {{- end }}
                {{- range $name, $value := .Values.options }}
                {{- range kindIs "slice" $value | ternary $value (list $value) }}
                - {{ printf "--%s=%s" $name (kindIs "string" . | ternary . (toJson .)) | quote }}
                {{- end }}
                {{- end }}
              env:
                - name: POD_NAME
                  valueFrom:
                    fieldRef:
                      fieldPath: metadata.name
              ports:
                - name: admin
                  containerPort: 9777
                {{- if .Values.backendApi }}
                - name: backend
                  containerPort: 9778
                {{- end }}
              resources:
                requests:
                  cpu: {{ $server.cpuRequest | quote }}
                  memory: {{ $server.memory | quote }}
                limits:
                  memory: {{ $server.memory | quote }}
              securityContext:
                runAsNonRoot: true
                readOnlyRootFilesystem: true
                allowPrivilegeEscalation: false
                capabilities:
                  drop: [ALL]
              volumeMounts:
                - name: keys
                  mountPath: /etc/tactus
                  readOnly: true
                - name: data
                  mountPath: /data
                  subPathExpr: $(POD_NAME)
                - name: recordings
                  mountPath: /recordings
                  subPathExpr: $(POD_NAME)
          volumes:
            {{- range $name := list "data" "recordings" }}
            - {{ merge (dict "name" $name) ((get $.Values $name).volume | default (dict "emptyDir" dict)) | toJson }}
            {{- end }}
            - name: keys
              secret:
                secretName: {{ .Values.existingSecret | default (printf "%s-keys" .Release.Name) | quote }}
