services:
  bot:
    build: .
    env_file: .env
    environment:
      DATABASE_URL: postgresql://kbli:${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}@postgres/kbli
      PORT: "3000"
    ports:
      - 127.0.0.1:3000:3000
    depends_on:
      postgres:
        condition: service_healthy
    # A turn may take 60 s, and SIGTERM lets it finish.
    stop_grace_period: 80s
    init: true
    restart: unless-stopped

  postgres:
    image: postgres:18
    environment:
      POSTGRES_USER: kbli
      POSTGRES_DB: kbli
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
    volumes:
      - postgres:/var/lib/postgresql
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, kbli]
      interval: 5s
    restart: unless-stopped

volumes:
  postgres:
