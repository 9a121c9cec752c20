import { groupBy, sum } from "../../../core/collections.js";
import type { CorpusFile } from "../../../core/files.js";
import { listSome } from "../../../text/wording.js";
import type { Manifest } from "../../manifests/manifests.js";
import type { Ecosystem } from "../../manifests/readers.js";
import { isSource } from "../areas.js";

const words = (list: string): RegExp => new RegExp(`^(${list.trim().split(/\s+/).join("|")})$`, "i");
const JVM =
  words(`spring-boot-starter-(parent|web\\w*|data-\\w+|security|thymeleaf) quarkus-(core|arc) micronaut-runtime
  ktor-server-core jersey-container-\\w+ jetty-server netty-all guice dagger hilt-android hibernate-core mybatis jooq liquibase-core
  flyway-core postgresql mysql-connector-j h2 kafka-clients junit(-jupiter)? testng`);

/** The dependencies that say how a project is made: its frameworks, its storage, its queues and its test runners. */
const NOTABLE: Record<Ecosystem, RegExp> = {
  npm: words(`next nuxt react react-native vue svelte solid-js astro electron @angular/core @sveltejs/kit @remix-run/react
    react-router(-dom)? express fastify koa hono @nestjs/core @trpc/server @connectrpc/connect graphql socket\\.io
    @prisma/client drizzle-orm typeorm sequelize mongoose knex kysely pg mysql2 (better-)?sqlite3 mongodb (io)?redis
    @clickhouse/client kafkajs bullmq bull @tanstack/react-query zustand @reduxjs/toolkit mobx pinia zod tailwindcss vuetify
    vite webpack esbuild turbo vitest jest mocha @playwright/test cypress`),
  python:
    words(`django djangorestframework flask fastapi starlette aiohttp tornado sqlalchemy sqlmodel alembic pydantic celery
    psycopg2?(-binary)? asyncpg mysqlclient pymongo redis uvicorn gunicorn numpy pandas torch pytest`),
  go: words(`gin echo chi fiber mux grpc grpc-gateway connect cobra gorm ent sqlx pgx pq mysql (go-)?sqlite3? go-redis
    mongo-driver client-go testify`),
  cargo: words(
    "tokio axum actix-web rocket warp tonic diesel sqlx sea-orm rusqlite clap serde ratatui tauri bevy",
  ),
  maven: JVM,
  gradle: JVM,
  composer: words(`laravel/(framework|sanctum|horizon) symfony/framework-bundle slim/slim livewire/livewire
    inertiajs/inertia-laravel doctrine/orm twig/twig predis/predis phpunit/phpunit pestphp/pest`),
  bundler:
    words(`rails sinatra hanami grape puma pg mysql2 trilogy sqlite3 redis sidekiq solid_queue good_job devise
    turbo-rails importmap-rails rspec(-rails)? minitest`),
  dotnet:
    words(`Microsoft\\.NET\\.Sdk\\.Web Microsoft\\.EntityFrameworkCore(\\.Sql\\w+)? Npgsql[\\w.]* Dapper MediatR MassTransit
    Swashbuckle\\.AspNetCore Serilog(\\.AspNetCore)? Avalonia xunit(\\.v3)? NUnit`),
  mix: words("phoenix phoenix_live_view ecto_sql postgrex oban absinthe"),
};
const LEAST_LANGUAGE_SHARE = 0.03;
const MAX_NOTABLE = 16;

/**
 * Lists the languages by their share of the source, and each ecosystem's runtime and notable dependencies.
 * For a library, `needs` lists all its dependencies.
 */
export function describeStack(
  files: readonly CorpusFile[],
  manifests: readonly Manifest[],
  needs: readonly string[] = [],
): string[] {
  const sources = files.filter(isSource);
  const total = sum(sources, ({ size }) => size);
  const languages = Array.from(groupBy(sources, ({ language }) => language))
    .map(([name, own]) => ({ name, share: sum(own, ({ size }) => size) / total }))
    .filter(({ share }) => share >= LEAST_LANGUAGE_SHARE)
    .sort((a, b) => b.share - a.share)
    .map(({ name, share }) => `${name} ${Math.round(share * 100)}%`);
  const lines = Array.from(groupBy(manifests, ({ ecosystem }) => ecosystem)).flatMap(([ecosystem, own]) => {
    const notable = new Map<string, string>();
    for (const [path, version] of own.flatMap(({ dependencies }) => [...dependencies])) {
      const name =
        ecosystem === "go"
          ? (path
              .replace(/\/v\d+$/, "")
              .split("/")
              .at(-1) as string)
          : path;
      const major = /^\D{0,3}(0\.\d+|\d+)/.exec(version)?.[1];
      if (!notable.has(name) && NOTABLE[ecosystem].test(name))
        notable.set(name, major ? `${name} ${major}` : name);
    }
    const runtimes = own.flatMap(({ runtime }) => runtime ?? []);
    const runtime = runtimes.find((each) => /\d/.test(each)) ?? runtimes[0];
    if (notable.size === 0) return runtime ?? [];
    return `${runtime ?? ecosystem}: ${listSome([...notable.values()], MAX_NOTABLE)}`;
  });
  if (needs.length > 0) lines.push(`needs: ${listSome(needs, MAX_NOTABLE)}`);
  return lines.length > 0 ? [...(languages.length > 0 ? [languages.join(", ")] : []), ...new Set(lines)] : [];
}
