{{- with .Values.autoscaler }}
{{- if not (and (gt (int .spareRooms) 0) (le (int .spareRooms) (int .minRooms)) (le (int .minRooms) (int .maxRooms))) }}
{{- fail "the autoscaler needs whole numbers with 0 < spareRooms <= minRooms <= maxRooms" }}
{{- end }}
{{- end }}
{{- $ready := mul .Values.autoscaler.readyServers .Values.server.rooms }}
{{- $buffer := min (add .Values.autoscaler.spareRooms $ready) .Values.autoscaler.maxRooms }}
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: {{ .Release.Name | quote }}
spec:
  fleetName: {{ .Release.Name | quote }}
  policy:
    type: Counter
    counter:
      key: rooms
      bufferSize: {{ $buffer }}
      minCapacity: {{ max .Values.autoscaler.minRooms $buffer }}
      maxCapacity: {{ int .Values.autoscaler.maxRooms }}
  sync:
    type: FixedInterval
    fixedInterval:
      seconds: 10
