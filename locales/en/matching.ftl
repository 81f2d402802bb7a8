### Finding a stranger to play.

## Links to the site's screens.

matching-play = Play
matching-live-games = Live games
matching-leaderboard = Leaderboard
matching-my-games = My games
matching-host-event = Host an event
matching-host-event-hint = For a class or club

## The sheet "Play online".

matching-play-online = Play online
matching-quick-match = Quick match
matching-quick-match-hint = One tap finds a rated game with someone near your strength.
matching-waiting-now = Waiting now
matching-nobody-waiting = Nobody just now. Be the first.
# A button that looks for a game of this kind.
# $size (Text) - Such as "5×5".
# $pace (Text) - One of the three messages below.
matching-pool-name = { $size } { $pace }
matching-fast = Fast
matching-normal = Normal
matching-relaxed = Relaxed
# Under the name of someone who waits in a room that anyone may join.
# $terms (Text) - The board and the clock.
matching-open-room-terms = open room · { $terms }

## While the page is looking for an opponent.

# $size (Text) - Such as "5×5".
matching-looking = Finding a { $size } opponent…
matching-stop-looking = Stop looking
matching-play-meanwhile = Play here meanwhile
matching-play-a-computer = Play a computer
matching-seek-ended = No longer looking for an opponent here.
