# Workmate on one machine, with a container for each company on the same engine. See docs/install.md.
name: workmate

services:
  workmate:
    image: ${WORKMATE_REGISTRY:-localhost}/workmate-server:${WORKMATE_TAG:-0.1.0}
    command: [start, --sandbox, docker]
    # The engine's socket gives root's rights anyway.
    user: '0:0'
    init: true
    restart: unless-stopped
    # Running turns finish first.
    stop_grace_period: 61m
    depends_on:
      postgresql: { condition: service_healthy }
    ports: ['${WORKMATE_LISTEN:-127.0.0.1:7420}:7420']
    env_file: [.env]
    environment:
      DATABASE_URL: postgres://workmate_owner@postgresql:5432/workmate
      PGPASSWORD: ${DATABASE_PASSWORD}
      DATABASE_PASSWORD: ''
      WORKMATE_PUBLIC_URL: ${WORKMATE_PUBLIC_URL:-http://127.0.0.1:7420}
      WORKMATE_SANDBOX_IMAGE: ${WORKMATE_REGISTRY:-localhost}/workmate-sandbox:${WORKMATE_TAG:-0.1.0}
    volumes:
      - data:/data
      - ${DOCKER_SOCKET:-/var/run/docker.sock}:/var/run/docker.sock
    healthcheck:
      test: [CMD, node, -e, "fetch('http://127.0.0.1:7420/readyz').then(({ ok }) => process.exit(ok ? 0 : 1))"]
      interval: 10s
      start_period: 2m

  postgresql:
    image: ${POSTGRESQL_IMAGE:-postgres:18-bookworm}
    entrypoint:
      [sh, -c, 'chown 999:999 /database && exec setpriv --reuid 999 --regid 999 --clear-groups sh /postgres.sh']
    restart: unless-stopped
    stop_signal: SIGINT
    environment:
      PGDATA: /database/cluster
      OWNER_PASSWORD: ${DATABASE_PASSWORD:?put a long random one into .env}
    volumes:
      - database:/database
      - ../helm/files/postgres.sh:/postgres.sh:ro
    healthcheck:
      test: [CMD, pg_isready, -qh, /tmp]
      interval: 3s
      start_period: 1m

volumes:
  data:
  database:
