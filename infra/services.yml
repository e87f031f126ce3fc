# What docker-compose.yml and worker.compose.yml share. It is not run on its own.
services:
  # Builds the runner image in the machine's engine, and exits.
  runner-image:
    image: sweepyard-worker
    build:
      context: ..
      dockerfile: Dockerfile.worker
    command: [image, build]
    environment: [SWEEPYARD_BASE_IMAGE, HTTP_PROXY, HTTPS_PROXY, NO_PROXY]
    volumes: ["${DOCKER_SOCKET:-/var/run/docker.sock}:/var/run/docker.sock"]

  worker:
    # Made by the build above, and in no registry.
    image: sweepyard-worker
    pull_policy: never
    command: [worker, --concurrency, "${WORKER_CONCURRENCY:-4}", --spool, /spool]
    scale: ${WORKERS:-1}
    init: true
    # Each is passed on only if it is set, in the shell or in .env.
    environment:
      ANTHROPIC_API_KEY:
      ANTHROPIC_AUTH_TOKEN:
      ANTHROPIC_BASE_URL:
      OPENAI_API_KEY:
      OPENAI_BASE_URL:
      SWEEPYARD_ALLOWED_BASE_URLS:
      SWEEPYARD_ALLOW_PRIVATE:
      SWEEPYARD_BUILD_NETWORK:
      SWEEPYARD_IMAGE:
      SWEEPYARD_LOG_LEVEL:
      HTTPS_PROXY:
      NO_PROXY:
    volumes:
      - ${DOCKER_SOCKET:-/var/run/docker.sock}:/var/run/docker.sock
      - spool:/spool
    healthcheck:
      test:
        - CMD
        - node
        - -e
        - fetch("http://127.0.0.1:9464/healthz").then((answer) => process.exit(+!answer.ok))
      interval: 10s
      start_period: 1m
    # SIGTERM lets the sessions in flight finish. They are paid for.
    stop_grace_period: 1h
    restart: unless-stopped
    logging:
      driver: local
