### The sheets where a game on this device is set up, and where the page is adjusted.

## Choosing a game.

settings-setup-label = Choose a game
settings-start = Start
settings-opponent = Opponent
settings-board-label = Board
settings-person = Person
settings-who-plays = Who plays
settings-person-needed = At least one seat needs a person.
# On the button above the board that opens this sheet.
# $size (Text) - Such as "5×5".
# $players (Number) - Two, three or four.
settings-size-and-players = { $size } · { $players } players
# $name (Text) - A computer player.
settings-computer-name = { $name } (computer)

## The kinds of game, and a few words under each.

settings-two-players = Two players
settings-group = Three or four
settings-people-hint = Take turns on this device
settings-classic-preset = Classic preset
settings-classic-preset-hint = Pen and paper: 4×4, you open
settings-rookie-hint = Just learning; misses boxes
settings-classic-hint = Takes whatever it is given
settings-steady-hint = Gives away as little as it can
settings-sharp-hint = Knows the double-cross
settings-master-hint = As strong as we can make it

## The board's sizes.

# Under 3×3.
settings-small-hint = Learn
# Under 4×4 and 5×5.
settings-medium-hint = Standard
# Under the larger boards.
settings-large-hint = Challenge
settings-other-size = Other
settings-other-size-hint = 2 to 9
settings-columns = Columns
settings-rows = Rows

## The settings.

settings-menu = Settings
settings-confirm-switch = Confirm each line
settings-confirm-hint = A tap previews a line, and Confirm draws it.
settings-confirm-locked = Always on from 7 boxes a side.
settings-sound = Sound
settings-sound-hint = Quiet notes for lines and boxes.
settings-theme-label = Theme
# The theme that follows the device's.
settings-theme-auto = Auto
settings-theme-light = Light
settings-theme-dark = Dark
# The heading over the reader's wins, losses and ties.
settings-record-label = Your record

## After "New game" has cleared an unfinished round.

settings-round-cleared = Round cleared.
settings-undo = Undo
settings-resume-cleared = Go back to the cleared round
