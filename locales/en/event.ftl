### Events, where a class or a club plays game after game. The organiser runs it, the players join
### by one link, and the projector view shows the standings to the room.

## Making an event.

event-pitch =
    Everyone joins by one link, and plays game after game until time is up. No sign-up needed.
event-title-label = Title (optional)
event-title-example = Class 5B
event-length = Length
# Minutes, under a number.
event-minutes = min
# The heading over the choice of the computer that plays whoever has no opponent.
event-computer = The odd one out plays
event-create = Create event

## On every screen of an event.

event-untitled = { -product } event
# $size (Text) - Such as "5×5".
# $clock (Text) - Such as "3 min + 2 s".
# $minutes (Number) - The event's length.
event-timed-terms = { $size } · { $clock } each · { $minutes } min in all
# $size (Text) - Such as "5×5".
# $turn (Number) - The longest turn, in minutes.
# $minutes (Number) - The event's length.
event-untimed-terms = { $size } · up to { $turn } min a turn · { $minutes } min in all
event-phase-waiting = Not started
event-phase-running = Running
event-phase-paused = Paused
event-phase-finishing = Last games
event-phase-ended = Finished
# $players (Number) - How many have joined.
event-player-count = { count-players }
# $players (Number) - How many have joined.
# $games (Number) - How many games are being played.
event-games-under-way = { count-players } · { count-games } under way
# $players (Number) - How many joined.
# $games (Number) - How many games were finished.
event-games-played = { count-players } · { count-games } played
event-time-left = Time left
event-no-event-title = No such event
event-no-event =
    This event has expired, or its code was mistyped. Check it, or ask for the link again.
event-join-title = Join an event

## The organiser's screen.

event-code = Event code
event-link = Event link
event-invite = Invite players
event-projector = Open projector view
event-start = Start
event-pause = Pause
event-end = End
event-end-question = End the event?
event-end-warning = No more games will start. Those under way are played out, and count.
event-end-paused-warning =
    The paused games are called off, and do not count. To have them played out, resume the event
    first.
event-end-yes = Yes, end it
event-end-now = End now
event-end-now-question = End it now?
event-end-now-warning = The games under way are called off, and do not count.
event-play-too = Play too
event-csv = Download standings (CSV)
event-host-another = Host another event
# Under the organiser's private link.
event-move-hint = Whoever opens this becomes you, and runs the event. Keep it off the projector.

## The organiser's list of players.

event-search = Find a player
event-nobody-found = Nobody has that in their name.
event-nobody-yet = Names appear here as players join.
event-pick-hint = Choose a player to rename them, sit them out, remove them or void a result.
event-player = Player
event-players = Players
event-name = Name
event-rename = Rename
event-bring-back = Bring back
event-watch-game = Watch their game
event-away = away
event-resting = sitting out
event-playing = playing
event-ready = ready
event-remove = Remove
event-remove-question = Remove this player?
event-remove-yes = Yes, remove
# $name (Text) - The player to remove.
event-remove-warning =
    { $name } leaves the standings, and cannot join again. Their opponents keep their points.

## A player's results. To void one is to make it count for nothing.

event-results = Results
event-void = Void
event-voided = Voided
event-void-question = Void this result?
event-void-yes = Yes, void it
# $outcome (Outcome: won, tied, lost) - How it went for this player.
# $removed (Flag) - Whether the organiser has since removed the opponent.
# $opponent (Text) - The opponent's name, unless they were removed.
# $ending (Ending: played, resigned, timeout, abandoned) - How the game ended.
event-game-result =
    { $outcome ->
        [won] Beat
        [tied] Tied with
       *[lost] Lost to
    } { $removed ->
        [yes] a removed player
       *[no] { $opponent }
    }{ how-it-ended }
# $name (Text) - The player.
# $result (Text) - The message above.
event-void-result-warning =
    { $name }: { $result }. The game will count for neither player. This cannot be undone.

## A player's screen.

event-name-hint = Everyone at the event will see it.
event-under-way = It has begun, and you can still join.
event-change-name = Change name
event-sit-out = Sit out
event-sit-out-next = Sit out after this game
event-sit-out-hint = You keep your points, and can come back.
event-im-back = I'm back
event-removed-title = You are out of this event
event-removed = The organiser has removed you. You can still play on your own.
event-too-late-title = This event is over
event-too-late = It takes no more players.
# $place (Number) - The reader's place.
# $players (Number) - How many are in the event.
# $points (Number) - The reader's points.
event-place-and-points = { place-ordinal } of { $players } · { count-points }
# $opponent (Text) - Their opponent in the last game.
event-you-won = You beat { $opponent }
# $opponent (Text) - Their opponent in the last game.
event-you-tied = You tied with { $opponent }
# $opponent (Text) - Their opponent in the last game.
event-you-lost = You lost to { $opponent }
# $opponent (Text) - Their opponent in the last game.
event-did-not-count = Your game with { $opponent } did not count
# Read aloud when a game starts.
# $opponent (Text) - The new opponent.
# $status (Text) - Whose turn it is.
event-new-game = New game against { $opponent }. { $status }.

## What a player is waiting for: a headline, and a hint under it.

event-wait-start = You're in
event-wait-start-hint = Keep this page open. Your first game appears here when the organiser starts.
event-wait-opponent = Finding your opponent…
event-wait-opponent-hint = You are paired as soon as someone is free.
event-wait-game = Your game is starting…
event-wait-paused = The event is paused
event-wait-paused-hint = Keep this page open. Your next game appears when it goes on.
event-wait-resting = You are sitting out
event-wait-resting-hint = You get no games until you are back.
event-wait-missed = You missed your game
event-wait-missed-hint = It counts for nothing. You get no games until you are back.
event-wait-last-games = The last games are finishing
event-wait-last-games-hint = The places may still change.
event-wait-over = Final result
event-wait-over-hint = Thanks for playing.

## Under the result of a game.

event-next-game = Next: a new game, in a moment
event-next-opponent = Next: finding an opponent
event-next-pause = Next: a pause
event-next-rest = Next: you sit out
event-next-standings = Next: the final standings

## The standings.

event-standings = Standings
event-leaders = Leaders
event-scoring = A win is 2 points, a tie 1. On equal points, more boxes ranks higher.
# Beside the reader's name.
event-you = you
event-podium = Podium
event-and-others = and others
event-no-winner = No game was finished.
# Under a list that shows only the first few players.
# $count (Number) - How many it leaves out.
event-more = and { $count } more
# $points (Number) - A player's points.
event-points = { count-points }
# $boxes (Number) - The boxes that a player has taken in all their games.
event-boxes = { count-boxes }
# For screen readers, just after the number, so it starts with a space.
# $points (Number) - A player's points.
event-unit =
    { $points ->
        [one] { " " }point
       *[other] { " " }points
    }
# $wins (Number) - Games won.
# $ties (Number) - Games tied.
# $losses (Number) - Games lost.
# $boxes (Number) - Boxes taken in all of them.
event-wins-and-losses =
    { $ties ->
        [0] { $wins } won · { $losses } lost · { count-boxes }
       *[other] { $wins } won · { $ties } tied · { $losses } lost · { count-boxes }
    }

## The projector view.

# Each of these two stands above the event's address.
event-go-to = Scan to join, or go to
event-join-at = Join at
event-live-boards = Games under way
event-no-boards = No game is under way.
event-full-screen = Full screen
event-tap-to-stay-awake = Click or tap anywhere to keep this screen on.
