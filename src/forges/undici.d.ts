// The package's entry would bring its own fetch, WebSocket, caches and mocks into the bundle.
declare module 'undici/lib/dispatcher/env-http-proxy-agent.js' {
  export { EnvHttpProxyAgent as default } from 'undici'
}
