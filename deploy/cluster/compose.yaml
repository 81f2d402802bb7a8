# Three nodes on PostgreSQL and NATS, behind Caddy, all on one host.
# In this folder: printf 'DOMAIN=dots.example.com\nDATABASE_PASSWORD=%s\n' $(openssl rand -hex 16) > .env
# Start with `docker compose up --detach --build`. Later, ./upgrade replaces the nodes with no pause in play.
name: dots-and-boxes-cluster

services:
  # Three services and not three replicas, since Compose would recreate all replicas together.
  node-1: &node
    extends: { file: ../container/compose.yaml, service: server }
    networks:
      default: { aliases: [node] }
    depends_on:
      postgres: { condition: service_healthy }
      nats: { condition: service_started }
    environment:
      DOTS_DATABASE_URL: postgres://dots:${DATABASE_PASSWORD:?set DATABASE_PASSWORD}@postgres/dots
      DOTS_NATS_URL: nats://nats:4222
    volumes: !reset []
  node-2: *node
  node-3: *node

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: dots
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD}
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, dots]
      interval: 2s
      retries: 30
    volumes:
      - database:/var/lib/postgresql/data

  nats:
    image: nats:2
    restart: unless-stopped

  caddy:
    extends: { file: ../container/compose.yaml, service: caddy }
    depends_on: !override [node-1, node-2, node-3]
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro

volumes:
  database:
  certificates:
  caddy-config:
