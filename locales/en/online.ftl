### Rooms. A room holds one online game and its rematches, and has a code and a link.

## Buttons.

online-play-a-friend = Play a friend
online-join = Join
online-watch = Watch
online-invite = Invite
online-resign = Resign
online-abort = Abort
online-leave = Leave
online-resume = Resume
online-dismiss = Dismiss
online-new-opponent = New opponent
online-back-to-event = Back to the event
online-replay = Replay
# Leads to the event that this game is part of.
online-event-link = Event

## Under the status, while the reader is offline.

online-link-down-remark = Nothing is lost while you wait
online-absence-loses = A long absence can lose this game
online-absence-stood-in-for = A computer may play for you meanwhile
online-clock-runs-on = The game's clock may still be running

## Passing messages.

online-line-withdrawn = Your line did not count, and has been taken back.
online-restarted = The server restarted. The clocks stood still meanwhile.
online-finish-first = Finish this game before you start another.
# $name (Text) - Who had offered a rematch.
online-offer-withdrawn = { $name } left, so the rematch offer is withdrawn.

## On a player's card. A tag is a word or two under the name.

online-free-seat = Free seat
online-offline-tag = offline
online-you-tag = you
online-computer-tag = computer
# A computer that plays a person's seat while they are away.
online-stand-in-tag = stand-in
# Somebody else's program.
online-bot-tag = bot

## Above the board.

# Comes before the rounds that each player has won.
online-series-label = Series
# $score (Text) - The rounds that each player has won, such as "2–1".
online-series-score = Series { $score }
# $watchers (Number) - How many people are watching.
online-crowd = { $watchers } watching

## Inviting someone.

online-invite-link = Invite link
online-qr-code = QR code of the link
online-room-code = Room code
online-copy = Copy link
online-copied = Copied
# The button's label if the browser would not copy the link, which is shown above it.
online-copy-by-hand = Copy it above
online-share = Share
online-share-text = Play { -product } with me
# $terms (Text) - The board and the clock. "It" is the link.
online-hosting = { $terms }. You may leave this page to send it.

## Being invited.

online-you-are-invited = You are invited to play
# $host (Text) - Who made the room.
online-invitation = { $host } invites you to play
# $terms (Text) - The board and the clock.
online-no-sign-up = { $terms }. No sign-up needed.

## A room's options.

online-room-options = Options
online-a-friend = A friend
online-a-friend-hint = Whoever opens your link
online-apply = Apply
online-untimed = Untimed
online-clock-label = Clock
online-listed = List this room
online-listed-hint = Anyone can find it, join it and watch.
online-only-watch = I only watch
online-only-watch-hint = Every seat is for someone else.
# $size (Text) - Such as "5×5".
online-untimed-terms = { $size } · untimed
# $minutes (Number) - Each player's time at the start.
# $seconds (Number) - What each line adds to it.
online-clock-in-minutes = { $minutes } min + { $seconds } s
# $time (Text) - Each player's time at the start, such as "1:30".
# $seconds (Number) - What each line adds to it.
online-clock-in-seconds = { $time } + { $seconds } s

## Typing a code.

online-enter-code = Enter code
online-code-or-link = Room or event code, or link
# A button: the verb.
online-open-room = Open
online-bad-code =
    A room code is six letters and digits, such as K7M2QX. An event's has an E in front.
online-no-room-title = No such room
online-no-room =
    This room has expired or been closed, or its code was mistyped. Ask for a new link, or start a
    game of your own.
online-back-to-board = Back to the board

## Resigning and leaving.

online-resign-question = Resign this round?
online-resign-warning = Your opponent wins it. You can still ask for a rematch.
online-resign-in-event = Your opponent wins it, and you go on to your next game.
online-resign-yes = Yes, resign
online-resign-no = Keep playing
online-leave-question = Leave this game?
online-leave-warning = The game goes on, and you may lose it. The home screen has the way back.
online-leave-unstarted-warning = Unless both of you draw a line in time, the game is aborted.
online-leave-yes = Leave anyway

## Reactions: a few fixed things that players can say to each other.

online-react = React
online-mute = Mute reactions
online-mute-hint = Hide what players send.
online-reaction-hello = Hello
online-reaction-nice = Nice move
online-reaction-wow = Wow
online-reaction-oops = Oops
online-reaction-thinking = Thinking
online-reaction-good-game = Good game

## When a player is away.

online-lost-seat =
    Is one of the seats yours? On the device you played on, open Players and scan the private link.
    Or ask the host to free your seat.
online-absent-hint = You can end this game, or give them longer. Your clock stands still meanwhile.
online-claim-win = Claim the win
online-computer-finishes = Let a computer finish, unrated
online-keep-waiting = Keep waiting
# A button that brings back the choice of claiming the win.
online-decide = End wait

## Under the status. These must fit one line of a phone. "s" is for seconds.

online-watching = You are watching
online-rematch-offered = Rematch offered
# $player (Person) - Who must draw their first line.
# $seconds (Number) - How long they have.
online-first-line-due =
    { $player ->
        [you] You have { $seconds } s to start
       *[other] { $seconds } s for { $player } to start
    }
# $round (Number) - The round's number.
# $due (Text) - The message above.
online-opening-round = Round { $round } · { $due }
# $name (Text) - Who is away.
# $seconds (Number) - How long until the reader may claim the win.
online-away-for = { $seconds } s for { $name } to come back
# $name (Text) - Who is away.
online-has-left = { $name } has not come back
# $name (Text) - Who is away.
online-is-offline = { $name } is offline; their seat is kept
# $name (Text) - Whose clock has not started.
online-clock-awaits = { $name } has not seen the game yet
# $name (Text) - Who has offered it.
online-wants-rematch = { $name } wants a rematch

## Under "Game aborted". "It" is the game.

# $player (Person) - Who did not start in time.
online-aborted-no-show = { player-capitalised } drew no line, so it does not count
# $player (Person) - Who pressed Abort.
online-aborted-on-request = { player-capitalised } aborted it, so it does not count
online-aborted-by-outage = Nobody was online, so it does not count
online-aborted-by-organiser = It was called off, and does not count

## On the home screen, beside a button that leads back.

online-unfinished-room = You have a seat in a room
# $name (Text) - The opponent.
online-unfinished-game = Unfinished game with { $name }
# $code (Text) - The event's code.
online-part-of-event = You are part of event { $code }
