### Live games, the leaderboard, replays and the reader's own page.

## Live games.

browse-no-games =
    Nobody is playing a public game just now. This page will show the next one as it starts.
browse-start-one = Play a game
# $games (Number) - Games under way.
# $online (Number) - People connected.
browse-games-and-people = { count-games } · { $online } online
browse-finished = Finished
# $state (Text) - The board and the clock, or "Finished".
browse-featured = Featured game · { $state }

## The leaderboard.

browse-no-leaders = Nobody is here yet.
browse-leaderboard-hint = Glicko-2 ratings from quick matches. It takes 10 rated games to be listed.
browse-place-column = #
browse-player-column = Player
browse-rating-column = Rating
browse-games-column = Games

## My games.

# $rating (Text) - Such as "1500".
# $provisional (Flag) - Whether it is still uncertain.
browse-own-rating =
    { $provisional ->
        [yes] Rating { $rating }, provisional until 10 rated games
       *[no] Rating { $rating }
    }
browse-in-progress = In progress
browse-none-in-progress = No game is waiting for you.
browse-waiting-for-player = Waiting for a player
browse-you-watch = You are watching
browse-your-turn = Your turn
browse-their-turn = Their turn
browse-events = Events
# The reader's part in an event, and whether the event is over.
browse-organiser = Organiser
browse-entrant = Player
browse-event-finished = finished
browse-event-open = open
browse-history = History
browse-no-history = Your finished online games will be listed here.
browse-older = Older games

## How a game in the history went for the reader.

# $stand-in (Flag) - Whether a computer finished the game for the reader.
# $ending (Ending: played, resigned, timeout, abandoned) - How the game ended.
browse-won =
    { $stand-in ->
        [yes] Stand-in won{ how-it-ended }
       *[no] Won{ how-it-ended }
    }
# $stand-in (Flag) - Whether a computer finished the game for the reader.
# $ending (Ending: played, resigned, timeout, abandoned) - How the game ended.
browse-lost =
    { $stand-in ->
        [yes] Stand-in lost{ how-it-ended }
       *[no] Lost{ how-it-ended }
    }
# $stand-in (Flag) - Whether a computer finished the game for the reader.
browse-tied =
    { $stand-in ->
        [yes] Stand-in tied
       *[no] Tied
    }
# $stand-in (Flag) - Whether a computer finished the game for the reader.
# $place (Number) - The reader's place.
# $shared (Flag) - Whether someone else has the same place.
# $players (Number) - Three or four.
browse-came =
    { $stand-in ->
        [yes] Stand-in came { place-among-players }
       *[no] Came { place-among-players }
    }

## The reader's private link, and erasing their data.

browse-your-data = Your data
browse-backup-hint =
    There is no account: this browser is your key. The private link carries you to another device,
    and is your backup.
browse-not-kept =
    This browser blocks storage, so it may forget you when you leave the page. Save your private
    link to come back.
browse-open-link = Open a private link
browse-former = Go back to the previous player
browse-show-link = Show private link
browse-revoke = Revoke this link
browse-revoke-hint = Revoking signs out every other device, and gives you a new link.
browse-revoked = The old link no longer works.
browse-erase = Erase my data
browse-erase-question = Erase your data?
browse-erase-warning =
    Your name, rating and history are deleted for good, and you resign any game in progress. Your
    opponents keep their replays, without your name.
browse-erase-yes = Erase for good
browse-failed = That did not get through. Please try again.
browse-erased-now-new = Your data is erased. You are now a new player.
# $name (Text) - The earlier player that this browser has gone back to.
browse-erased-now-earlier = Your data is erased. You are now { $name }.

## The other players that this browser has been.

browse-earlier = Earlier players
browse-earlier-hint = Anyone who uses this browser can continue as these players.
# In place of a name that is not known.
browse-nameless = Earlier player
# Beside a player whose private link no longer works.
browse-refused = signed out
browse-forget = Forget this player
browse-forget-question = Forget this player?
browse-forget-yes = Forget
# $name (Text) - The player to forget.
browse-forget-warning =
    Only a private link will then lead back to { $name }. Their games stay on the server.

## A replay.

browse-no-game = There is no finished game at this address.
browse-to-start = To the start
browse-previous-line = Previous line
browse-next-line = Next line
browse-to-end = To the end
browse-position = Position
browse-export = Export
browse-share-replay = Share
browse-replay-link = Replay link
# $line (Number) - How many lines are shown.
# $lines (Number) - How many the game has.
browse-progress = Line { $line } of { $lines }
