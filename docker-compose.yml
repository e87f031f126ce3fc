# A fleet on one machine: Redis, an S3 server and workers. See docs/deployment.md.
name: sweepyard

services:
  redis:
    image: redis:8
    command: [redis-server, /etc/sweepyard-redis.conf]
    configs:
      - { source: redis, target: /etc/sweepyard-redis.conf }
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD}
    ports: ["127.0.0.1:${REDIS_PORT:-6379}:6379"]
    volumes: [redis:/data]
    healthcheck:
      test: redis-cli ping | grep -q PONG
      interval: 2s
      start_period: 2m
    restart: unless-stopped

  s3:
    image: chrislusf/seaweedfs:4.18
    entrypoint: [weed, server]
    command:
      - -dir=/data
      # Only the S3 port asks for a key, so the others stay on the container's own loopback.
      - -ip=127.0.0.1
      - -ip.bind=127.0.0.1
      - -s3
      - -s3.ip.bind=0.0.0.0
      - -s3.config=/etc/sweepyard-s3.json
      - -s3.port.iceberg=0
      - -master.telemetry=false
      - -master.volumeSizeLimitMB=1024
      - -volume.max=0
      - -volume.preStopSeconds=0
    configs:
      - { source: s3, target: /etc/sweepyard-s3.json }
    ports: ["127.0.0.1:${S3_PORT:-8333}:8333"]
    volumes: [s3:/data]
    healthcheck:
      test: [CMD, wget, -qO-, "http://127.0.0.1:8333/healthz"]
      interval: 2s
      start_period: 2m
    restart: unless-stopped

  bucket:
    image: chrislusf/seaweedfs:4.18
    network_mode: service:s3
    entrypoint: [sh, -c]
    command:
      - >-
        echo s3.bucket.list | weed shell -master=127.0.0.1:9333 | grep -qw sweepyard ||
        echo s3.bucket.create -name sweepyard | weed shell -master=127.0.0.1:9333
    depends_on:
      s3: { condition: service_healthy }

  runner-image:
    extends: { file: infra/services.yml, service: runner-image }

  worker:
    extends: { file: infra/services.yml, service: worker }
    environment:
      SWEEPYARD_REDIS_URL: redis://:${REDIS_PASSWORD}@redis:6379
      SWEEPYARD_STORE: s3://sweepyard
      AWS_ENDPOINT_URL: http://s3:8333
      AWS_ACCESS_KEY_ID: worker
      AWS_SECRET_ACCESS_KEY: ${S3_WORKER_SECRET}
    depends_on:
      redis: { condition: service_healthy }
      bucket: { condition: service_completed_successfully }
      runner-image: { condition: service_completed_successfully }

configs:
  redis:
    content: |
      requirepass "${REDIS_PASSWORD:?Set it in .env, as docs/deployment.md shows}"
      dir /data
      appendonly yes
      maxmemory-policy noeviction
  s3:
    content: |
      {
        "identities": [
          {
            "name": "worker",
            "credentials": [{ "accessKey": "worker", "secretKey": "${S3_WORKER_SECRET:?Set it in .env}" }],
            "actions": ["Read:sweepyard", "List:sweepyard", "Write:sweepyard"]
          },
          {
            "name": "analyst",
            "credentials": [{ "accessKey": "analyst", "secretKey": "${S3_ANALYST_SECRET:?Set it in .env}" }],
            "actions": [
              "List:sweepyard",
              "Read:sweepyard/sweeps/*",
              "Read:sweepyard/blobs/*",
              "Read:sweepyard/learning/*"
            ]
          }
        ]
      }

volumes:
  redis:
  s3:
  spool:
