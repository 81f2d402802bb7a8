### Filling a room's seats, and what happens when one changes hands.

## While a room waits for players.

seats-invite-one = Invite a friend
seats-invite-several = Invite friends
seats-seats = Players
seats-computers = Computers
seats-computer-level = Computer level
seats-seated-title = You have a seat
seats-start-now = Start now
# $free (Number) - How many seats are free.
seats-waiting-for-players =
    { $free ->
        [one] Waiting for a player
       *[other] Waiting for { $free } players
    }
# $free (Number) - How many seats are free.
seats-free =
    { $free ->
        [one] { $free } seat is free.
       *[other] { $free } seats are free.
    }
# $names (Text) - A list of those who have a seat.
# $free (Number) - How many seats are free.
seats-here-and-free = Here: { $names }. { seats-free }
# A button.
# $players (Number) - How many have a seat: two or three.
seats-start-with = Play with just these { $players }
# A button.
# $free (Number) - How many seats are free.
seats-fill-seats =
    { $free ->
        [one] Give the free seat to a computer
       *[other] Give the { $free } free seats to computers
    }

## Taking a seat, and freeing one.

seats-take-seat = Take a seat
seats-vacancy = A seat is free, and you can take it
seats-seat-gone = You no longer have a seat in that room.
seats-free-the-seat = Free the seat
seats-free-new-seat-hint = A seat that you free goes to whoever joins next.
seats-free-seat-hint =
    If someone is offline and has lost their place, free the seat: whoever joins next carries on.
# Under the room's link.
# $vacancy (Flag) - Whether a seat is free.
seats-link-purpose =
    { $vacancy ->
        [yes] Whoever opens this link can take the free seat.
       *[no] The seats are taken, so this link is for watching.
    }
# $group (Flag) - Whether the room has more than two seats.
seats-watching-because-full =
    { $group ->
        [yes] All seats are taken, so you are watching
       *[no] Both seats are taken, so you are watching
    }

## Leaving a room of three or four.

seats-leave-room-question = Leave this room?
seats-keep-seat = Leave, and keep my seat
seats-keep-seat-hint = The others wait for you, unless they ask a computer to stand in.
seats-keep-timed-seat-hint = Your clock runs on, and a computer soon plays until you are back.
seats-keep-waiting-seat-hint = The game starts when every seat is taken.
seats-give-up-seat = Give up my seat
seats-give-up-hint = A computer takes it over, with your boxes, until someone else joins.
seats-give-up-waiting-hint = It goes to whoever joins next.
seats-stay = Stay
seats-resign-in-group =
    A computer finishes this round for you. You keep your seat, and play in the next.

## Stand-ins. A stand-in is a computer that plays a person's seat while they are away.

seats-stand-in = Stand-in
seats-stand-in-question = Play on without them?
seats-stand-in-yes = Use a computer
# $name (Text) - Who is away.
seats-stand-in-warning = A computer plays for { $name } until they are back. The seat stays theirs.
# $name (Text) - Who is away.
# $seconds (Number) - How long they have to come back.
seats-stand-in-due = { $seconds } s until a computer plays for { $name }

## Passing messages.

# $name (Text) - Who is away.
seats-stands-in = A computer is playing for { $name }.
# $name (Text) - Who was away.
seats-is-back = { $name } is back.
# $name (Text) - Who gave up their seat.
seats-gave-up-seat = { $name } left. A computer has taken over.
# $name (Text) - The newcomer.
seats-took-seat = { $name } has taken the free seat.

## Between rounds.

seats-own-stand-in = You are back in for the next round
seats-in-next-round = You have a seat for the next round
# Under the name of a player who wants a rematch.
seats-ready-tag = ready
# $names (Text) - A list of those who have not yet agreed.
seats-rematch-waits-for = Rematch: waiting for { $names }
