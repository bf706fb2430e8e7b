import library from './library'
import minimal from './minimal'
import webApp from './web-app'

export const BUILT_IN_PRESETS = { 'web-app': webApp, library, minimal }
