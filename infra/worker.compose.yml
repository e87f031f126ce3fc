# A worker for a second machine, which joins a Redis and a store elsewhere. From the checkout's root:
#   docker compose --env-file infra/worker.env -f infra/worker.compose.yml up -d --build
name: sweepyard-workers

services:
  runner-image:
    extends: { file: services.yml, service: runner-image }

  worker:
    extends: { file: services.yml, service: worker }
    # So that a tunnel which ends on this machine's loopback can be reached.
    network_mode: host
    environment:
      SWEEPYARD_REDIS_URL: ${SWEEPYARD_REDIS_URL:?Set it in infra/worker.env}
      SWEEPYARD_STORE: ${SWEEPYARD_STORE:?Set it in infra/worker.env}
      AWS_ENDPOINT_URL:
      AWS_REGION:
      AWS_ACCESS_KEY_ID:
      AWS_SECRET_ACCESS_KEY:
    depends_on:
      runner-image: { condition: service_completed_successfully }

volumes:
  spool:
