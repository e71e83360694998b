# The app on PostgreSQL and a Chroma server. Only the app is reachable from outside.
services:
  app:
    build: .
    ports: ["8501:8501"]
    env_file: [{ path: .env, required: false }]
    environment:
      GLASSDESK_PASSWORD: ${GLASSDESK_PASSWORD:?set it in .env}
      GLASSDESK_DATABASE_URL: postgresql://glassdesk@postgres/glassdesk
      PGPASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
      GLASSDESK_CHROMA_URL: http://chroma:8000
    volumes: ["app:/data"]
    depends_on:
      postgres: { condition: service_healthy }
      chroma: { condition: service_started }

  postgres:
    image: postgres:15
    environment:
      POSTGRES_USER: glassdesk
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: ["CMD", "pg_isready", "--host=127.0.0.1", "--username=glassdesk"]
      interval: 3s
      retries: 20

  chroma:
    image: chromadb/chroma:1.5.9
    volumes: ["chroma:/data"]

volumes:
  app:
  postgres:
  chroma:
