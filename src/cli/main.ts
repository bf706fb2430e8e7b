#!/usr/bin/env node
import module from 'node:module'
import { cacheFolder } from '../io/cache-folder'

// From Node 22 on, the code that is loaded after this is compiled once and not at every start. So this file imports no more.
const { enableCompileCache } = module as { enableCompileCache?(folder: string): unknown }
const folder = enableCompileCache && cacheFolder()
if (folder) enableCompileCache(folder)

const { runToExit } = await import('./exit')
await runToExit()
