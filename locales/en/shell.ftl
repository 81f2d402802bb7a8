### What the server writes into the HTML and the web manifest, to be read before the game has loaded
### or when it cannot run.

shell-description = Play { -product } with a friend or the computer, online or off.
shell-no-javascript = This game needs JavaScript.
shell-no-webassembly =
    This game needs WebAssembly, which is switched off in this browser. On an iPhone, iPad or Mac,
    Lockdown Mode does that: turn it off for this site in Safari's website settings. Elsewhere,
    allow WebAssembly for this site in the browser's security settings.
shell-too-old =
    This browser is too old for the game. It needs iOS 16, Safari 16, Chrome 108 or Firefox 121, or
    anything newer.
shell-failed = The game could not load. Check your connection, then reload.
shell-crashed = The game has stopped because of a fault of its own. Reload to carry on.

## Answers in plain text, to an address that has no page.

shell-not-found = There is nothing at this address.
shell-game-formats = A game comes as a page, .txt or .png.
