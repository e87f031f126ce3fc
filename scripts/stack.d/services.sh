# Redis and the S3 server.

redis_answers() { [ "$("$1" -p "$(<"$state/redis.port")" ping)" = PONG ]; }

start_redis() {
  local server
  server=$(conda_program redis-server redis-server=8)
  if ! running redis; then
    choose_port redis
    mkdir -p "$state/redis"
    launch redis "$server" --dir "$state/redis" --bind 127.0.0.1 --port "$(<"$state/redis.port")" \
      --appendonly yes --maxmemory-policy noeviction --set-proc-title no
  fi
  await redis redis_answers "${server%server}cli"
  print_export SWEEPYARD_REDIS_URL "redis://127.0.0.1:$(<"$state/redis.port")"
}

start_s3() {
  local server endpoint key=stack-made-up-key secret=stack-made-up-secret
  server=$(conda_program minio minio-server)
  debian_program curl curl
  if ! running s3; then
    choose_port s3
    # MinIO takes each folder in its data folder for a bucket.
    mkdir -p "$state/s3/sweepyard"
    MINIO_ROOT_USER=$key MINIO_ROOT_PASSWORD=$secret MINIO_UPDATE=off MINIO_BROWSER=off \
      launch s3 "$server" server "$state/s3" --quiet --certs-dir "$state/certs" \
      --address "127.0.0.1:$(<"$state/s3.port")"
  fi
  endpoint=http://127.0.0.1:$(<"$state/s3.port")
  await s3 curl --fail --noproxy '*' --max-time 5 "$endpoint/minio/health/cluster"
  print_export SWEEPYARD_STORE s3://sweepyard/store
  print_export AWS_ENDPOINT_URL "$endpoint"
  print_export AWS_REGION us-east-1
  print_export AWS_ACCESS_KEY_ID $key
  print_export AWS_SECRET_ACCESS_KEY $secret
  # A token left over from a real account would make the server refuse these keys.
  echo "unset AWS_SESSION_TOKEN AWS_PROFILE"
}
