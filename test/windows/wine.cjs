// Wine refuses the socket option with which `fetch` keeps a connection alive.
require('node:net').Socket.prototype.setKeepAlive = function () {
  return this
}
