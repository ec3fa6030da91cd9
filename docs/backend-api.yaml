openapi: 3.0.3
info:
  title: Tactus backend API
  version: "1"
  description: How a game's backend acts on the rooms of one server. See backend.md, beside this file.
servers:
  - url: http://127.0.0.1:9778
    description: The address that is given to `--backend`
security:
  - signature: []
paths:
  /v1/open-room:
    post:
      operationId: openRoom
      summary: Open a room ahead of its players
      description: If it is open, nothing changes.
      parameters:
        - $ref: "#/components/parameters/Time"
        - $ref: "#/components/parameters/Nonce"
      requestBody:
        required: true
        content:
          application/json:
            example: {room: final, match: {map: dunes}, wait_seconds: 30}
            schema:
              type: object
              additionalProperties: false
              required: [room]
              properties:
                room: {$ref: "#/components/schemas/Name"}
                match: {description: Any JSON of up to 2048 bytes. The game reads it as RoomSetup::match.}
                wait_seconds:
                  description: How long the room stays open even while it is empty.
                  type: number
                  minimum: 0
                  maximum: 3600
                  default: 60
      responses:
        "200": {$ref: "#/components/responses/Done"}
        "400": {$ref: "#/components/responses/Invalid"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "409": {$ref: "#/components/responses/Conflict"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "421": {$ref: "#/components/responses/Moved"}
        "429": {$ref: "#/components/responses/Busy"}
        "500": {$ref: "#/components/responses/Crashed"}
        "503": {$ref: "#/components/responses/Unavailable"}
        "504": {$ref: "#/components/responses/TimedOut"}
  /v1/send-message:
    post:
      operationId: sendMessage
      summary: Give the game a message
      description: The game gets each id once, and the reply comes when a step has had it.
      parameters:
        - $ref: "#/components/parameters/Time"
        - $ref: "#/components/parameters/Nonce"
      requestBody:
        required: true
        content:
          application/json:
            example: {room: final, id: order-17, data: sword}
            schema:
              type: object
              additionalProperties: false
              required: [room, id]
              oneOf: [{required: [data]}, {required: [data_base64]}]
              properties:
                room: {$ref: "#/components/schemas/Name"}
                id: {$ref: "#/components/schemas/Name"}
                data: {type: string, description: Up to 16384 bytes.}
                data_base64: {type: string, description: The same as base64url without padding.}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        "400": {$ref: "#/components/responses/Invalid"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "421": {$ref: "#/components/responses/Moved"}
        "429": {$ref: "#/components/responses/Busy"}
        "503": {$ref: "#/components/responses/Unavailable"}
        "504": {$ref: "#/components/responses/TimedOut"}
  /v1/kick:
    post:
      operationId: kick
      summary: Remove a player or a spectator
      description: Their token stays valid.
      parameters:
        - $ref: "#/components/parameters/Time"
        - $ref: "#/components/parameters/Nonce"
      requestBody:
        required: true
        content:
          application/json:
            example: {room: final, player: ada, text: You have been banned}
            schema:
              type: object
              additionalProperties: false
              required: [room, player]
              properties:
                room: {$ref: "#/components/schemas/Name"}
                player: {$ref: "#/components/schemas/Name"}
                text: {type: string, description: Is shown to the players. Up to 16384 bytes.}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        "400": {$ref: "#/components/responses/Invalid"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "421": {$ref: "#/components/responses/Moved"}
        "429": {$ref: "#/components/responses/Busy"}
        "503": {$ref: "#/components/responses/Unavailable"}
        "504": {$ref: "#/components/responses/TimedOut"}
  /v1/save-room:
    post:
      operationId: saveRoom
      summary: Save a room
      description: It replaces a save of that name, and the reply comes when it is on the disk. See saves.md.
      parameters:
        - $ref: "#/components/parameters/Time"
        - $ref: "#/components/parameters/Nonce"
      requestBody:
        required: true
        content:
          application/json:
            example: {room: final, save: final-at-half-time}
            schema:
              type: object
              additionalProperties: false
              required: [room, save]
              properties:
                room: {$ref: "#/components/schemas/Name"}
                save: {$ref: "#/components/schemas/Name"}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        "400": {$ref: "#/components/responses/Invalid"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "421": {$ref: "#/components/responses/Moved"}
        "429": {$ref: "#/components/responses/Busy"}
        "500": {$ref: "#/components/responses/StoreFailed"}
        "503": {$ref: "#/components/responses/Unavailable"}
        "504": {$ref: "#/components/responses/TimedOut"}
  /v1/open-save:
    post:
      operationId: openSave
      summary: Open a room from a save
      description: The room is a new match. If it is open from that save, nothing changes.
      parameters:
        - $ref: "#/components/parameters/Time"
        - $ref: "#/components/parameters/Nonce"
      requestBody:
        required: true
        content:
          application/json:
            example: {room: rematch, save: final-at-half-time, wait_seconds: 120}
            schema:
              type: object
              additionalProperties: false
              required: [room, save]
              properties:
                room: {$ref: "#/components/schemas/Name"}
                save: {$ref: "#/components/schemas/Name"}
                wait_seconds:
                  description: How long the room stays open, and holds the seats of the save's players.
                  type: number
                  minimum: 0
                  maximum: 3600
                  default: 60
      responses:
        "200": {$ref: "#/components/responses/Done"}
        "400": {$ref: "#/components/responses/Invalid"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "421": {$ref: "#/components/responses/Moved"}
        "422": {$ref: "#/components/responses/UnusableSave"}
        "429": {$ref: "#/components/responses/Busy"}
        "503": {$ref: "#/components/responses/Unavailable"}
        "504": {$ref: "#/components/responses/TimedOut"}
  /v1/hand-over-room:
    post:
      operationId: handOverRoom
      summary: Move a running room to another server
      description: The reply comes once the room runs there, or is known to stay. That may take over a minute.
      parameters:
        - $ref: "#/components/parameters/Time"
        - $ref: "#/components/parameters/Nonce"
      requestBody:
        required: true
        content:
          application/json:
            example: {room: final, heir: "127.0.0.1:7778"}
            schema:
              type: object
              additionalProperties: false
              required: [room, heir]
              properties:
                room: {$ref: "#/components/schemas/Name"}
                heir: {$ref: "#/components/schemas/Address"}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        "400": {$ref: "#/components/responses/Invalid"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "421": {$ref: "#/components/responses/Moved"}
        "429": {$ref: "#/components/responses/Busy"}
        "503": {$ref: "#/components/responses/Unavailable"}
        "504": {$ref: "#/components/responses/TimedOut"}
  /v1/close-room:
    post:
      operationId: closeRoom
      summary: Close a room
      description: The game gets a last step, in which it may end its match.
      parameters:
        - $ref: "#/components/parameters/Time"
        - $ref: "#/components/parameters/Nonce"
      requestBody:
        required: true
        content:
          application/json:
            example: {room: final, text: Back in five minutes}
            schema:
              type: object
              additionalProperties: false
              required: [room]
              properties:
                room: {$ref: "#/components/schemas/Name"}
                text: {type: string, description: Is shown to the players. Up to 16384 bytes.}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        "400": {$ref: "#/components/responses/Invalid"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "421": {$ref: "#/components/responses/Moved"}
        "429": {$ref: "#/components/responses/Busy"}
        "503": {$ref: "#/components/responses/Unavailable"}
        "504": {$ref: "#/components/responses/TimedOut"}
  /v1/drain:
    post:
      operationId: drain
      summary: Begin a drain
      description: >-
        No room opens any more, and the server exits after its last. Only an earlier deadline replaces one. With an
        heir, the rooms are first handed over to that.
      parameters:
        - $ref: "#/components/parameters/Time"
        - $ref: "#/components/parameters/Nonce"
      requestBody:
        required: true
        content:
          application/json:
            example: {seconds: 25}
            schema:
              type: object
              additionalProperties: false
              required: [seconds]
              properties:
                seconds: {type: number, minimum: 0, maximum: 86400, description: How long running matches get.}
                heir: {$ref: "#/components/schemas/Address"}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        "400": {$ref: "#/components/responses/Invalid"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "429": {$ref: "#/components/responses/Busy"}
components:
  securitySchemes:
    signature:
      type: apiKey
      in: header
      name: Tactus-Signature
      description: >-
        An HMAC-SHA256 under one of the server's keys, as base64url without padding. It is of five lines, each ended by
        a line feed, and then the body. The lines are `tactus-request`, the server's audience, the path, Tactus-Time and
        Tactus-Nonce.
  parameters:
    Time:
      name: Tactus-Time
      in: header
      required: true
      description: Seconds since 1970, within 60 s of the server's clock.
      schema: {type: string}
    Nonce:
      name: Tactus-Nonce
      in: header
      required: true
      description: Any text that is new for each attempt.
      schema: {type: string, minLength: 1}
  responses:
    Done:
      description: It has been carried out, now or before.
      content: {application/json: {schema: {$ref: "#/components/schemas/Reply"}}}
    Invalid:
      description: Something is wrong with the request.
      content: {application/json: {schema: {$ref: "#/components/schemas/Reply"}}}
    Unauthorized:
      description: It is unsigned, wrongly signed, too old or a replay.
      content: {application/json: {schema: {$ref: "#/components/schemas/Reply"}}}
    NotFound:
      description: There is no such room, player or save.
      content: {application/json: {schema: {$ref: "#/components/schemas/Reply"}}}
    Conflict:
      description: The message's id has had other data, the room's name is retired or in use, or it could not move.
      content: {application/json: {schema: {$ref: "#/components/schemas/Reply"}}}
    TooLarge:
      description: The body is over 128 KiB.
      content: {application/json: {schema: {$ref: "#/components/schemas/Reply"}}}
    Moved:
      description: The room is now on another server.
      content: {application/json: {schema: {$ref: "#/components/schemas/Reply"}}}
    Busy:
      description: Too many requests are waiting.
      content: {application/json: {schema: {$ref: "#/components/schemas/Reply"}}}
    Crashed:
      description: The game's constructor threw, or the room is asleep and cannot be loaded.
      content: {application/json: {schema: {$ref: "#/components/schemas/Reply"}}}
    StoreFailed:
      description: The save could not be written.
      content: {application/json: {schema: {$ref: "#/components/schemas/Reply"}}}
    UnusableSave:
      description: The save cannot be read, is damaged, or is not one that this game can load.
      content: {application/json: {schema: {$ref: "#/components/schemas/Reply"}}}
    Unavailable:
      description: The server is draining, full or overloaded.
      content: {application/json: {schema: {$ref: "#/components/schemas/Reply"}}}
    TimedOut:
      description: The room has not got to it in 5 s, and may yet; or its heir has not said that it runs there.
      content: {application/json: {schema: {$ref: "#/components/schemas/Reply"}}}
  schemas:
    Name: {type: string, minLength: 1, maxLength: 64, description: Up to 64 bytes of UTF-8.}
    Address: {type: string, description: "A server's game address, as HOST:PORT."}
    Reply:
      type: object
      required: [status]
      properties:
        status:
          type: string
          enum: [done, already_done, invalid, too_large, unauthorized, no_such_room, no_such_player, id_conflict,
                 already_ended, busy, room_crashed, draining, server_full, overloaded, timed_out, no_such_save,
                 unusable_save, name_in_use, store_failed, moved, not_moved]
        error: {type: string, description: Names the cause if the request failed.}
        match_id: {type: string, description: Of a room that is open. It is the id of its result.}
        address: {$ref: "#/components/schemas/Address"}
        web_address:
          type: string
          description: For browsers, of the server that a room has opened on or moved to, if that has a gateway.
