### The titles and descriptions that a chat app shows for a link.

preview-pitch = Play { -product } with a friend or the computer. Free, with no sign-up.
preview-event = Join a { -product } event

## A room.

# $size (Text) - Such as "5×5".
preview-invitation = You are invited to { $size } { -product }
# $host (Text) - Who made the room.
# $size (Text) - Such as "5×5".
preview-invitation-from = { $host } invites you to { $size } { -product }
# $players (Text) - Such as "Ann vs Bob".
# $size (Text) - Such as "5×5".
preview-game-under-way = { $players } at { $size } { -product }

## A finished game.

# $players (Text) - Such as "Ann vs Bob".
# $score (Text) - Such as "13–12".
preview-replay-title = { $players }, { $score }
# $winner (Text) - The winner's name.
# $ending (Ending: played, resigned, timeout, abandoned) - How the game ended.
# $size (Text) - Such as "5×5".
preview-replay-won =
    { $winner } won{ how-it-ended } at { $size } { -product }. Step through the game, line by line.
# $size (Text) - Such as "5×5".
preview-replay-tied = A tie at { $size } { -product }. Step through the game, line by line.
