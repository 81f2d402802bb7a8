# Dots and Boxes behind Caddy. In this folder: echo DOMAIN=dots.example.com > .env && docker compose up --detach
name: dots-and-boxes

x-service: &service
  restart: unless-stopped
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  ulimits:
    nofile: 262144
  # Unlike the default driver, this one rotates.
  logging:
    driver: local

services:
  server:
    <<: *service
    build:
      context: ../..
      dockerfile: deploy/container/Dockerfile
    environment:
      DOTS_PUBLIC_URL: https://${DOMAIN:?set DOMAIN to the name of this host}/
      # Docker takes its networks from these ranges. No port is published, so players arrive only through Caddy.
      DOTS_TRUSTED_PROXIES: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16
    volumes:
      - data:/data

  caddy:
    <<: *service
    image: caddy:2
    cap_add: [NET_BIND_SERVICE]
    depends_on: [server]
    environment:
      DOMAIN: ${DOMAIN}
      UPSTREAM: server:8080
    ports: ["80:80", "443:443", "443:443/udp"]
    volumes:
      - ../caddy/Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
      - caddy-config:/config

volumes:
  data:
  certificates:
  caddy-config:
