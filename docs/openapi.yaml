openapi: 3.1.0
info:
  title: Forestall
  version: "1"
  description: |
    The API behind the workbench. Times are seconds since 1970; a `from` or `to` parameter may also be
    RFC 3339. A range holds `from` and not `to`, and is all the data by default. A wrong request gets a
    4xx with an Error. With a token, every path under /api needs `Authorization: Bearer TOKEN`.

    Names come back exactly as stored, so any name in an answer can be sent as a parameter.

    A *score* of a node, place, metric or moment is the weight of its incidents, as in `scan`: 100 times
    the square of each one's score, shared among its metrics. Muted incidents weigh nothing. The metric
    `(silent)` stands for nodes that stopped or froze; a stored metric of that name is called `(silent){}`.
    A *cell score* is the detector's, from 0 to 1.
servers: [{url: "http://127.0.0.1:7411"}]
security: [{}, {token: []}]

paths:
  /healthz:
    get:
      summary: Whether the sources are loaded
      security: []
      responses:
        "200": {description: They are}
        "503": {description: Not yet}

  /api/v1/openapi.yaml:
    get:
      summary: This description
      responses:
        "200": {description: YAML}

  /api/v1/fleet:
    get:
      summary: What the store holds
      responses:
        "200":
          description: The fleet
          content:
            application/json:
              schema:
                type: object
                required: [state, generation, agents, nodes, series, samples, step, from, to, metrics]
                properties:
                  state: {enum: [loading, empty, ready]}
                  generation: {type: integer, description: Changes whenever any answer about the fleet may have}
                  agents: {type: integer, description: How many journals /prevention has}
                  version: {type: string}
                  temporary: {type: boolean, description: The store and its marks go when the server stops}
                  live:
                    type: object
                    description: Present if the server follows a Prometheus, or has had remote write. Counts are since it started
                    required: [series, waiting, over_cap, refused]
                    properties:
                      series: {type: integer, description: Those that remote write has sent lately}
                      waiting: {type: integer, description: Samples that are on disk and wait for a round to store them}
                      over_cap: {type: integer, description: Samples of series beyond --max-series}
                      refused: {type: integer, description: Samples that were invalid or untimely}
                      problem: {type: string, description: "What holds samples up, if anything"}
                  detector: {type: string}
                  nodes: {type: integer}
                  series: {type: integer}
                  samples: {type: integer}
                  datacenters: {type: integer}
                  clusters: {type: integer, description: A fleet with no hierarchy has one of each, named ""}
                  step: {type: integer, description: That of most series}
                  from: {type: integer}
                  to: {type: integer}
                  metric_count: {type: integer}
                  metrics:
                    type: array
                    description: The highest score first; at most 200
                    items:
                      allOf: [{$ref: "#/components/schemas/Metric"}]
                      properties: {score: {type: number}}

  /api/v1/places:
    get:
      summary: Scores by data centre, cluster and node
      description: The hierarchy is the whole fleet's; `datacenter` and `cluster` narrow only `nodes`.
      parameters:
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
        - $ref: "#/components/parameters/datacenter"
        - $ref: "#/components/parameters/cluster"
        - $ref: "#/components/parameters/hide"
        - {name: limit, in: query, description: The most nodes, schema: {type: integer, default: 500, minimum: 0, maximum: 2000}}
      responses:
        "200":
          description: Each list has the highest score first
          content:
            application/json:
              schema:
                type: object
                required: [datacenters, nodes, total]
                properties:
                  datacenters:
                    type: array
                    description: At most 500, of at most 100 clusters each
                    items:
                      allOf: [{$ref: "#/components/schemas/Place"}]
                      properties:
                        clusters: {type: array, items: {$ref: "#/components/schemas/Place"}}
                  nodes: {type: array, items: {$ref: "#/components/schemas/Place"}}
                  total: {type: integer, description: Nodes in the chosen place}
        4XX: {$ref: "#/components/responses/Error"}

  /api/v1/timeline:
    get:
      summary: The summed score of each metric over time
      parameters:
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
        - $ref: "#/components/parameters/datacenter"
        - $ref: "#/components/parameters/cluster"
        - $ref: "#/components/parameters/hide"
        - $ref: "#/components/parameters/granularity"
        - $ref: "#/components/parameters/points"
        - $ref: "#/components/parameters/utc_offset"
      responses:
        "200":
          description: The 40 metrics with the highest scores, highest first
          content:
            application/json:
              schema:
                allOf: [{$ref: "#/components/schemas/Axis"}]
                required: [metrics]
                properties:
                  metrics:
                    type: array
                    items:
                      type: object
                      required: [metric, scores, top]
                      properties:
                        metric: {type: string}
                        scores: {$ref: "#/components/schemas/Values"}
                        top: {type: array, items: {type: integer}, description: "The places of its five highest points, highest first"}
        4XX: {$ref: "#/components/responses/Error"}

  /api/v1/nodes:
    get:
      summary: Nodes by their score in the range
      parameters:
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
        - $ref: "#/components/parameters/datacenter"
        - $ref: "#/components/parameters/cluster"
        - $ref: "#/components/parameters/hide"
        - $ref: "#/components/parameters/offset"
        - {name: limit, in: query, schema: {type: integer, default: 5, minimum: 1, maximum: 100}}
        - {name: q, in: query, description: "Only names that hold this, in any letter case", schema: {type: string}}
        - {name: node, in: query, description: "Give the page that holds this node, if any does, instead of `offset`", schema: {type: string}}
        - {name: strips, in: query, description: "Add each node's `calendar`, and its `series` with this many metrics. `limit` is then 10 at most", schema: {type: integer, default: 0, minimum: 0, maximum: 40}}
        - $ref: "#/components/parameters/granularity"
        - $ref: "#/components/parameters/points"
        - $ref: "#/components/parameters/utc_offset"
      responses:
        "200":
          description: A page of the ranking
          content:
            application/json:
              schema:
                type: object
                required: [total, offset, nodes]
                properties:
                  total: {type: integer}
                  offset: {type: integer}
                  nodes:
                    type: array
                    items:
                      type: object
                      required: [node, datacenter, cluster, rank, score, incidents, critical, metrics]
                      properties:
                        node: {type: string}
                        datacenter: {type: string}
                        cluster: {type: string}
                        rank: {type: integer}
                        score: {type: number}
                        incidents: {type: integer}
                        critical: {type: integer}
                        worst: {oneOf: [{$ref: "#/components/schemas/Incident"}, {type: "null"}]}
                        calendar: {type: object, description: "With `strips`: as /calendar gives it"}
                        series: {type: object, description: "With `strips`: as /series gives it"}
                        metrics:
                          type: array
                          description: The highest score first; at most 40
                          items: {type: object, properties: {metric: {type: string}, score: {type: number}}}
        4XX: {$ref: "#/components/responses/Error"}

  /api/v1/calendar:
    get:
      summary: A node's cell scores over time, summed over its metrics
      parameters:
        - $ref: "#/components/parameters/node"
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
        - $ref: "#/components/parameters/hide"
        - $ref: "#/components/parameters/granularity"
        - $ref: "#/components/parameters/points"
        - $ref: "#/components/parameters/utc_offset"
      responses:
        "200":
          description: The calendar
          content:
            application/json:
              schema:
                allOf: [{$ref: "#/components/schemas/Axis"}]
                required: [scores, period]
                properties:
                  scores: {$ref: "#/components/schemas/Values"}
                  period: {type: [integer, "null"], description: "The node's strongest period, in points"}
        4XX: {$ref: "#/components/responses/Error"}

  /api/v1/series:
    get:
      summary: A node's metrics and cell scores
      parameters:
        - $ref: "#/components/parameters/node"
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
        - $ref: "#/components/parameters/hide"
        - $ref: "#/components/parameters/granularity"
        - $ref: "#/components/parameters/points"
        - $ref: "#/components/parameters/utc_offset"
        - {name: limit, in: query, description: The most metrics, schema: {type: integer, default: 40, minimum: 1, maximum: 100}}
      responses:
        "200":
          description: The metrics, with the highest score in the range first
          content:
            application/json:
              schema:
                allOf: [{$ref: "#/components/schemas/Axis"}]
                required: [node, metric_count, metrics, pca]
                properties:
                  node: {type: string}
                  metric_count: {type: integer, description: "Those not hidden, whatever `limit` is"}
                  metrics:
                    type: array
                    items:
                      allOf: [{$ref: "#/components/schemas/Trace"}]
                      required: [cluster_mean]
                      properties:
                        cluster_mean: {type: [number, "null"], description: "Over the range, and all nodes of the cluster"}
                  pca:
                    type: object
                    description: The first principal component of the standardised metrics
                    properties:
                      values: {$ref: "#/components/schemas/Values"}
                      explained: {type: number, description: Its share of the variance}
                      loadings: {$ref: "#/components/schemas/Values"}
        4XX: {$ref: "#/components/responses/Error"}

  /api/v1/incidents:
    get:
      summary: Incidents that touch the range
      parameters:
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
        - $ref: "#/components/parameters/datacenter"
        - $ref: "#/components/parameters/cluster"
        - $ref: "#/components/parameters/hide"
        - $ref: "#/components/parameters/offset"
        - {name: limit, in: query, schema: {type: integer, default: 50, minimum: 1, maximum: 1000}}
        - {name: q, in: query, description: "Words that must all be in the node's name, its place or the summary", schema: {type: string}}
        - {name: node, in: query, schema: {type: string}}
        - {name: severity, in: query, schema: {enum: [critical, warning]}}
        - {name: pattern, in: query, schema: {$ref: "#/components/schemas/Pattern"}}
        - {name: status, in: query, description: "`active` is all that are not muted", schema: {enum: [active, real, muted, all], default: active}}
        - {name: event, in: query, description: "List each node of this event. Otherwise an event is listed once", schema: {type: integer}}
        - {name: order, in: query, schema: {enum: [worst, newest], default: worst}}
      responses:
        "200":
          description: A page of them
          content:
            application/json:
              schema:
                type: object
                required: [total, critical, muted, incidents]
                properties:
                  total: {type: integer}
                  critical: {type: integer}
                  muted: {type: integer, description: "Muted incidents that pass the other filters"}
                  incidents: {type: array, items: {$ref: "#/components/schemas/Incident"}}
        4XX: {$ref: "#/components/responses/Error"}

  /api/v1/incidents/{id}:
    parameters: [{$ref: "#/components/parameters/id"}]
    get:
      summary: An incident and its evidence
      description: The range defaults to a stretch around the incident that shows what is usual.
      parameters:
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
        - $ref: "#/components/parameters/points"
      responses:
        "200":
          description: The evidence has its 8 most guilty metrics, or for a silence the node's first
          content:
            application/json:
              schema:
                allOf: [{$ref: "#/components/schemas/Axis"}]
                required: [incident, evidence]
                properties:
                  incident: {$ref: "#/components/schemas/Incident"}
                  evidence:
                    type: array
                    items:
                      allOf: [{$ref: "#/components/schemas/Trace"}]
                      required: [expected, expected_low, expected_high, peers, split]
                      properties:
                        expected: {$ref: "#/components/schemas/Values", description: "The detector's; in a short range it holds its earlier course through the incident"}
                        expected_low: {$ref: "#/components/schemas/Values"}
                        expected_high: {$ref: "#/components/schemas/Values"}
                        peers:
                          type: [object, "null"]
                          description: "The cluster's 10th, 50th and 90th percentile; null under 3 nodes"
                          properties:
                            low: {$ref: "#/components/schemas/Values"}
                            median: {$ref: "#/components/schemas/Values"}
                            high: {$ref: "#/components/schemas/Values"}
                        split:
                          type: object
                          description: "`mean` by robust STL; the three add up to it"
                          properties:
                            period: {type: [integer, "null"], description: In points}
                            trend: {$ref: "#/components/schemas/Values"}
                            season: {$ref: "#/components/schemas/Values"}
                            residual: {$ref: "#/components/schemas/Values"}
        4XX: {$ref: "#/components/responses/Error"}

  /api/v1/incidents/{id}/mark:
    parameters: [{$ref: "#/components/parameters/id"}]
    put:
      summary: Mark an incident
      description: |
        `expected` mutes it, and its repeats: incidents of the same node and pattern whose leading metric
        moves the same way, by less than three times as much. `real` keeps it from being muted.
      requestBody:
        content:
          application/json:
            schema: {type: object, required: [mark], properties: {mark: {enum: [expected, real]}}}
      responses:
        "200": {$ref: "#/components/responses/Marked"}
        4XX: {$ref: "#/components/responses/Error"}
    delete:
      summary: Undo its mark
      responses:
        "200": {$ref: "#/components/responses/Marked"}
        4XX: {$ref: "#/components/responses/Error"}

  /api/v1/map:
    get:
      summary: The nodes laid out by likeness (t-SNE), with outlier factors and density
      parameters:
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
        - $ref: "#/components/parameters/datacenter"
        - $ref: "#/components/parameters/cluster"
        - $ref: "#/components/parameters/hide"
        - $ref: "#/components/parameters/granularity"
      responses:
        "200":
          description: The same request gives the same map
          content:
            application/json:
              schema:
                type: object
                required: [total, note, metrics, nodes, density]
                properties:
                  total: {type: integer, description: Nodes in the selection}
                  note: {type: [string, "null"], description: "How a large selection was cut down, as a sentence"}
                  metrics: {type: array, items: {type: string}, description: "Those of each fan, in order; at most 8"}
                  nodes:
                    type: array
                    items:
                      type: object
                      required: [node, x, y, lof, score, fan]
                      properties:
                        node: {type: string}
                        x: {type: number, minimum: 0, maximum: 1}
                        y: {type: number, minimum: 0, maximum: 1}
                        lof: {type: number, minimum: -1, maximum: 1, description: "-1 is ordinary, 1 an outlier"}
                        score: {type: number}
                        fan:
                          type: array
                          description: "For each metric, its mean in up to 8 equal parts of the range, from 0 to 1 among these nodes"
                          items: {$ref: "#/components/schemas/Values"}
                  density:
                    type: object
                    description: "A square grid over the unit square, row by row from y = 0, from 0 to 1"
                    properties: {size: {type: integer}, values: {$ref: "#/components/schemas/Values"}}
        4XX: {$ref: "#/components/responses/Error"}

  /api/v1/prevention:
    get:
      summary: An agent's journal, with the readings of its SLOs
      description: With no agent, the answer is only an empty `agents`. Times in `first`, `last` and entries are RFC 3339.
      parameters:
        - {name: agent, in: query, description: The first by default, schema: {type: string}}
        - $ref: "#/components/parameters/from"
        - $ref: "#/components/parameters/to"
        - {name: points, in: query, description: The most readings of each SLO, schema: {type: integer, default: 1000, minimum: 1, maximum: 4000}}
        - {name: limit, in: query, description: The most entries; the latest are kept, schema: {type: integer, default: 500, minimum: 1, maximum: 5000}}
        - {name: target, in: query, description: Only this target's entries, schema: {type: string}}
        - {name: entry, in: query, description: "All that lies around the entry with this id, whatever `from`, `to`, `limit` and `target` say", schema: {type: integer, minimum: 1}}
      responses:
        "200":
          description: The journal
          content:
            application/json:
              schema:
                type: object
                required: [agents]
                dependentRequired:
                  agent: [state, interval_seconds, first, last, slos, units, entries, totals]
                properties:
                  agents: {type: array, items: {type: string}}
                  agent: {type: string}
                  state:
                    enum: [acting, watching, paused, stopped, silent]
                    description: "`watching` is a dry run. `silent` did not stop, but no longer writes"
                  interval_seconds: {type: number}
                  first: {type: string, description: Of the whole journal}
                  last: {type: string}
                  around:
                    type: object
                    description: The range that `entry` chose
                    properties: {from: {type: integer}, to: {type: integer}}
                  slos:
                    type: array
                    items:
                      type: object
                      required: [name, unit, targets, readings]
                      properties:
                        name: {type: string}
                        unit: {type: string}
                        above: {type: number, description: It is violated above this}
                        below: {type: number, description: Or else below this}
                        targets: {type: array, items: {type: string}}
                        readings:
                          type: array
                          description: "Pairs of a time and the worst value from then until the next"
                          items: {type: array, minItems: 2, maxItems: 2, items: {type: [number, "null"]}}
                  units: {type: array, description: One for each of `slos`, items: {$ref: "#/components/schemas/Metric"}}
                  entries:
                    type: array
                    description: Those that touch the range, oldest first
                    items: {$ref: "#/components/schemas/Entry"}
                  totals:
                    type: object
                    description: "Of the range, whatever the limit. With `target`, of its entries and those of its SLOs"
                    required: [entries, prevented, violations, violated_seconds, actions]
                    properties:
                      entries: {type: integer}
                      prevented: {type: integer, description: Predictions that overlap on one SLO count once}
                      violations: {type: integer}
                      violated_seconds: {type: integer, description: While any SLO was violated}
                      actions: {type: integer}
        4XX: {$ref: "#/components/responses/Error"}

  /api/v1/files:
    post:
      summary: Import a table or an archive of up to 1 GiB
      description: Answers once it is stored. Nothing is stored if any of it is unreadable.
      parameters:
        - {name: name, in: query, required: true, description: "The file's name, which names the node if no column does", schema: {type: string}}
      requestBody:
        content: {application/octet-stream: {}}
      responses:
        "200":
          description: What was added
          content:
            application/json:
              schema:
                type: object
                properties:
                  nodes: {type: integer, description: Those that changed}
                  samples: {type: integer, description: Those that were new or different}
                  notes: {type: array, items: {type: string}, description: What was skipped}
        4XX: {$ref: "#/components/responses/Error"}

  /api/v1/write:
    post:
      summary: Take Prometheus remote write 1.0
      description: A WriteRequest of up to 32 MiB in snappy's block format. Sending one again changes nothing.
      requestBody:
        content: {application/x-protobuf: {}}
      responses:
        "204": {description: The samples are on disk}
        "400": {$ref: "#/components/responses/Error", description: "The body is malformed; or some samples were refused, and the rest are on disk"}
        "415": {$ref: "#/components/responses/Error", description: Another schema or encoding}
        4XX: {$ref: "#/components/responses/Error"}
        "503": {$ref: "#/components/responses/Error", description: "Send it again: there is no room, or the server is loading or has no --db"}

/api/v1/journal:
    post:
      summary: Take the latest part of an agent's journal
      description: For agents of the same release. The body's format is not public.
      requestBody:
        content: {application/octet-stream: {}}
      responses:
        "200":
          description: It is on disk
          content:
            application/json:
              schema:
                type: object
                required: [reached]
                properties:
                  reached: {type: integer, description: "The time up to which the copy is whole, in milliseconds"}
        4XX: {$ref: "#/components/responses/Error"}
        "503": {$ref: "#/components/responses/Error", description: The server has no --db}

components:
  securitySchemes:
    token: {type: http, scheme: bearer}
  parameters:
    id: {name: id, in: path, required: true, schema: {type: integer}}
    node: {name: node, in: query, required: true, schema: {type: string}}
    from: {name: from, in: query, schema: {type: [integer, string]}}
    to: {name: to, in: query, schema: {type: [integer, string]}}
    datacenter: {name: datacenter, in: query, schema: {type: string}}
    cluster: {name: cluster, in: query, schema: {type: string}}
    hide: {name: hide, in: query, description: "A metric to leave out; may repeat", schema: {type: array, items: {type: string}}}
    offset: {name: offset, in: query, schema: {type: integer, default: 0, minimum: 0}}
    granularity:
      name: granularity
      in: query
      description: "The least width of a point. It is wider if the data's step is, or to fit `points`"
      schema: {enum: [auto, minute, hour, day], default: auto}
    points: {name: points, in: query, description: The most points, schema: {type: integer, default: 600, minimum: 8, maximum: 4000}}
    utc_offset: {name: utc_offset, in: query, description: "Seconds east of UTC, for where days begin", schema: {type: integer, default: 0}}
  responses:
    Error:
      description: What was wrong
      content:
        application/json:
          schema: {type: object, required: [error], properties: {error: {type: string}}}
    Marked:
      description: The incident as it now is
      content:
        application/json:
          schema:
            type: object
            required: [incident, repeats]
            properties:
              incident: {$ref: "#/components/schemas/Incident"}
              repeats: {type: integer, description: Other incidents that its mark mutes}
  schemas:
    Values: {type: array, items: {type: [number, "null"]}, description: null is a gap}
    Pattern: {enum: [spike, trend, periodic, divergent, silent]}
    Axis:
      type: object
      description: "Point i covers `width` seconds from start + i * width. The points cover the range"
      required: [start, width, count]
      properties: {start: {type: integer}, width: {type: integer}, count: {type: integer}}
    Metric:
      type: object
      required: [metric, unit, rate, ladder]
      properties:
        metric: {type: string}
        unit: {type: string, description: "As the source states it, or empty"}
        rate: {type: boolean, description: "A counter, shown per second"}
        ladder:
          type: array
          description: "The units to show it in, from small to large. Take the last whose factor a value reaches, or else the first"
          minItems: 1
          items:
            type: object
            required: [label, factor]
            properties:
              label: {type: string, description: "What follows the number, with any space before it"}
              factor: {type: number, description: What to divide a value by}
    Entry:
      type: object
      description: A field that does not apply is left out
      required: [id, time, kind]
      properties:
        id: {type: integer}
        time: {type: string}
        end: {type: string, description: When its outcome was settled}
        kind:
          enum: [violation, prediction, diagnosis, action, notice]
          description: A diagnosis gives the causes of a violation that was not foreseen
        slo: {type: string}
        target: {type: string}
        summary: {type: string}
        outcome:
          type: string
          description: |
            A prediction: open, prevented, violated or passed. A violation or diagnosis: open or ended.
            A notice of a lasting trouble: open or recovered. An action: intended, running, done, worked,
            too little, no effect, hurt, overruled, not applied, refused or failed; or, if it was only
            proposed, dry run, paused or not ours. Any that the agent's end cut short: interrupted.
        detail: {type: string, description: More on the outcome}
        cause: {enum: [fault, workload]}
        basis: {enum: [model, exhaustion, violation]}
        metrics: {type: array, items: {type: string}, description: "The causes, strongest first"}
        seconds_to_violation: {type: number, description: As predicted}
        lead_seconds: {type: number, description: "To the violation, if it came"}
        seconds_to_ceiling: {type: number, description: Until growing memory can be raised no further}
        action: {enum: [scale, shrink, restore, revert, migrate, command]}
        resource: {enum: [cpu, memory]}
        before: {type: number, description: "The limit, in cores or bytes"}
        after: {type: number}
        host: {type: string}
        destination: {type: string}
        evidence:
          type: object
          description: "The target's measures and limits at the time: cores, bytes, shares of time, or amounts per second"
          additionalProperties: {type: number}
    Place:
      type: object
      required: [name, score, nodes, critical]
      properties: {name: {type: string}, score: {type: number}, nodes: {type: integer}, critical: {type: integer}}
    Trace:
      allOf: [{$ref: "#/components/schemas/Metric"}]
      required: [min, mean, max, scores, patterns]
      properties:
        min: {$ref: "#/components/schemas/Values"}
        mean: {$ref: "#/components/schemas/Values"}
        max: {$ref: "#/components/schemas/Values"}
        scores: {$ref: "#/components/schemas/Values", description: The highest cell score in each point}
        patterns: {type: string, description: "For each point, that cell's pattern: s, t or p for spike, trend or periodic; - for a gap"}
    Incident:
      type: object
      required: [id, node, start, end, score, pattern, severity, summary, metrics, mark, muted_by, event]
      properties:
        id: {type: integer, description: Lasts as long as the incident stands}
        node: {type: string}
        datacenter: {type: string}
        cluster: {type: string}
        start: {type: integer}
        end: {type: integer, description: The end of its last cell}
        recovered: {type: boolean}
        score: {type: number, minimum: 0, maximum: 1}
        pattern: {$ref: "#/components/schemas/Pattern"}
        severity: {enum: [critical, warning]}
        summary: {type: string}
        peers: {type: integer}
        peers_alike: {type: integer}
        event: {type: [integer, "null"]}
        event_nodes: {type: integer, description: 0 without an event}
        mark: {enum: [expected, real, null]}
        muted_by: {type: [integer, "null"], description: "The expected incident that it repeats, or its own id"}
        sketch:
          type: object
          description: "The leading metric around it: 20 levels from 1 to 8, or 0 for a gap, and its own first and last"
          properties: {levels: {type: array, items: {type: integer}}, first: {type: integer}, last: {type: integer}}
        metrics:
          type: array
          description: Most guilty first; empty for a silence
          items:
            allOf: [{$ref: "#/components/schemas/Metric"}]
            properties: {value: {type: number}, expected: {type: number}}
