import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { rootCertificates } from 'node:tls'

const SYSTEM_ROOTS = ['/etc/ssl/certs/ca-certificates.crt', '/etc/ssl/cert.pem', '/etc/pki/tls/certs']

/** Copilot makes no request without root certificates, even over HTTP. A slim Linux has none, so there it gets Node's. */
export function trustRoots(folder) {
  if (process.platform !== 'linux' || SYSTEM_ROOTS.some(path => existsSync(path))) return {}
  const file = join(folder, 'roots.pem')
  writeFileSync(file, rootCertificates.join('\n'))
  return { SSL_CERT_FILE: file }
}
