import { posix } from 'node:path'
import type { Package } from './manifest'

export interface WebUse {
  frameworks: string[]
  /** Which end of a web app the package is, if any. */
  side?: 'frontend' | 'backend'
  /** Whether it is built by a generator of documentation sites. */
  isDocs: boolean
}

/** Each pattern is tried on the text that names a package's dependencies. */
const BROWSER = {
  'Next.js': /^next$/m,
  Nuxt: /^nuxt$/m,
  Astro: /^astro$/m,
  Angular: /^@angular\/core$/m,
  Svelte: /^svelte$/m,
  Vue: /^vue$/m,
  React: /^react$/m,
  Blazor: /Microsoft\.NET\.Sdk\.Blazor/,
}

const SERVER = {
  Express: /^express$/m,
  Fastify: /^fastify$/m,
  Hono: /^hono$/m,
  NestJS: /^@nestjs\/core$/m,
  Django: /^django(?![\w-])/im,
  Flask: /^flask(?![\w-])/im,
  FastAPI: /^fastapi(?![\w-])/im,
  Axum: /^axum$/m,
  Actix: /^actix-web$/m,
  Rocket: /^rocket$/m,
  Gin: /gin-gonic\/gin\b/,
  Echo: /labstack\/echo\b/,
  chi: /go-chi\/chi\b/,
  Fiber: /gofiber\/fiber\b/,
  'ASP.NET': /Microsoft\.NET\.Sdk\.Web/,
  'Spring Boot': /spring-boot-starter-web/,
  Ktor: /ktor[-.]server/,
  Rails: /^gem ["']rails["']/m,
  Sinatra: /^gem ["']sinatra["']/m,
  Laravel: /^laravel\/framework$/m,
  Symfony: /^symfony\/framework-bundle$/m,
}

const DOCS_GENERATOR = /^(?:vitepress|vuepress|nextra|fumadocs-core|@docusaurus\/core|@astrojs\/starlight)$/m
const TERMINAL_UI = /^(?:ink|@opentui\/react)$/m

/** What shows that a package is served to a browser. Svelte and Nuxt apps have only dev dependencies. */
const PAGES = ['index.html', 'src/index.html', 'src/client/index.html', 'src/app.html', 'app.vue', 'app/app.vue']

export function webUse({ path, folder, manifest: { needs, uses = '', isPublished } }: Package): WebUse {
  const among = (table: Record<string, RegExp>, text: string): string[] =>
    Object.entries(table).flatMap(([name, pattern]) => (pattern.test(text) ? [name] : []))
  const isDocs = DOCS_GENERATOR.test(needs) || (!isPublished && !needs && DOCS_GENERATOR.test(uses))
  const hasPage = PAGES.some(folder.has)
  const declared = hasPage || isPublished ? `${needs}\n${uses}` : needs
  const browser = isDocs || TERMINAL_UI.test(needs) ? [] : among(BROWSER, declared)
  const server = among(SERVER, needs)
  const isNamed = (pattern: RegExp): boolean => pattern.test(posix.basename(path))
  const hasClientFolder = ['client', 'src/client', 'frontend'].some(folder.has)
  const isFrontend =
    (browser.length > 0 || (hasPage && folder.has('package.json') && !isDocs)) &&
    !(server.length > 0 && hasClientFolder)
  const isBackend = server.length > 0 || isNamed(/^backend$/)
  const side = isFrontend || isNamed(/^frontend$/) ? 'frontend' : isBackend ? 'backend' : undefined
  return { frameworks: [...browser, ...server], side: isPublished ? undefined : side, isDocs }
}
