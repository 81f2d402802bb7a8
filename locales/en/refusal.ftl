### Why the server refused something. The page puts each inside `connection-refused`, as in "Sorry,
### it is not your turn.", so these have no capital and no full stop.
###
### The ids and the order of the arguments are sent to clients, and bots get the English text.

## Players.

refusal-no-player = no player has this token; it may have been revoked
refusal-banned = you have been banned from this server
refusal-blank-name = a name needs at least one visible character
refusal-name-set-by-operator = your name was set by this server's operator

## Finding a room or a game.

refusal-bad-room-code = a room code is six letters and digits, such as K7M2QX
refusal-no-room = there is no room with this code; it may have expired or been closed
refusal-no-game = there is no finished game with this id
refusal-in-no-room = you are in no room

## Setting up a room.

# $most (Number) - The longest side.
refusal-bad-board = a board is COLSxROWS in boxes, each from 1 to { $most }
refusal-bad-seats = a room has 2, 3 or 4 seats
refusal-bad-computers = computers need a level, and must leave a seat for a person
# $level (Text) - A computer player that cannot play in a group.
refusal-level-not-for-groups = { $level } plays only one on one
refusal-bad-clock = a clock's base is from 0.1 s to a week, and its increment at most an hour
refusal-host-only = only the room's host may do that
refusal-already-joined = someone has already joined
refusal-nobody-joined = nobody has joined yet
refusal-two-players-needed = a game needs two players; add a computer

## Seats.

refusal-room-full = every seat is taken, but you can watch
refusal-no-seat = you have no seat in this room
refusal-resign-instead = one on one, the way to give up is to resign
refusal-seat-in-use = only the seat of someone else who is offline can be freed
refusal-no-stand-in = a computer stands in only in a group, for someone who is away
refusal-stand-in-playing = a computer is playing your seat until the next round
refusal-finish-timed-game = finish your other timed game first
# $name (Text) - Another player in the room.
refusal-other-in-timed-game = { $name } is in another timed game just now

## Playing.

refusal-not-started = the game starts when every seat is taken
refusal-round-not-over = this round is still being played
refusal-round-over = this round is over
refusal-not-your-turn = it is not your turn
# $round (Number) - The round that is being played.
# $asked (Number) - The round that the message named.
refusal-wrong-round = this is round { $round }, not { $asked }
# A ply is one line of a round, counted from 0.
# $ply (Number) - The next ply.
# $asked (Text) - The ply that the message named.
refusal-wrong-ply = the next ply is { $ply }, not { $asked }
# $line (Text) - The number that the message named.
# $size (Text) - The board, such as "5x5".
# $last (Number) - The number of its last line.
refusal-no-such-line = there is no line { $line }: a { $size } board has lines 0 to { $last }
# $line (Number) - The line's number.
refusal-line-taken = line { $line } is already drawn
refusal-cannot-abort =
    only a quick match or an event's game can be aborted, and only until both have drawn a line
refusal-claim-too-soon = your opponent has not been away for long enough
refusal-no-rematch-in-event = the event chooses your next opponent
refusal-opponent-gone = your opponent has left for good

## Quick matches.

refusal-finish-round-first = finish or resign this round first
refusal-not-seeking = you are not waiting for a match
refusal-already-paired = you have already been paired
refusal-paired-elsewhere = you have just been paired for another game
refusal-pairing-failed = one of you has just begun another game; please look again

## Events.

refusal-bad-event-code = an event code is an E and six letters and digits, such as EK7M2QX
refusal-no-event = there is no event with this code; it may have expired or been closed
refusal-at-no-event = you are at no event
refusal-bad-event-computer =
    an event's computer is { common-level-rookie }, { common-level-classic } or
    { common-level-steady }
refusal-bad-event-length = an event lasts from a minute to six hours
refusal-organiser-only = only the event's organiser may do that
refusal-event-over = this event is over
refusal-event-not-started = this event has not started
refusal-not-entered = you have not entered this event
refusal-removed = the organiser has removed you from this event
refusal-name-set-by-organiser = your name was set by the organiser
refusal-name-taken = someone here already has that name; add an initial
# $most (Number) - The limit.
refusal-event-full = an event takes at most { $most } entrants
refusal-no-entrant = there is no such entrant in this event
refusal-no-result = that is not one of this event's latest results

## Limits.

# $what (Limited: players, rooms, rematches, lookups, requests, codes, games, connections)
#   - What there were too many of.
refusal-too-many =
    too many { $what ->
        [players] new players
        [rooms] new rooms
        [rematches] rematches
        [lookups] rooms and games asked for
        [requests] requests
        [codes] wrong codes
        [games] games in events
       *[connections] connections
    } from your network; try again in a minute
refusal-too-many-tabs = you have too many tabs or sockets open
refusal-too-many-messages = too many messages on this socket; slow down
refusal-too-many-reactions = one reaction a second is the most
refusal-server-full = this server is full; try again in a minute
refusal-server-busy = this server is too busy for more; try again in a minute
refusal-computers-busy = the server's computer players are all busy; the one on your device is free
refusal-storage-down = the server cannot reach its storage just now; try again in a moment
