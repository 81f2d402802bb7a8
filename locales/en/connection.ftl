### The state of the page's connection to the server.

connection-connecting = Connecting…
connection-connected = Connected
connection-not-connected = No connection
connection-link-down = You are offline. Reconnecting…
# The status line has room only for this. The next message says it in full.
connection-sockets-blocked = A proxy may be in the way
connection-sockets-blocked-in-full =
    The server answers, but not on its socket. A proxy or firewall may be blocking WebSocket
    upgrades. Still trying…
connection-banned = You are banned here
# The server cannot reach its database.
connection-paused =
    The server has trouble, so online play is paused. Nothing is lost, and the clocks stand still.

## What the page says of the refusals that it meets most often.

connection-seat-taken = Someone else took the seat first.
connection-moved-on = The game had moved on.
connection-server-full = The server is full. Still trying…
connection-cannot-save = The server cannot save just now.
# Any other refusal.
# $cause (Text) - A message from refusal.ftl.
connection-refused = Sorry, { $cause }.
