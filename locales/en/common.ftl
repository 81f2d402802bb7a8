### Words that are used all over the page.

common-product = { -product }
# The product's name in the header and under an installed app's icon. Keep it short.
common-brand = Dots & Boxes
# What a screen reader calls the link on the logo.
common-home = Dots & Boxes home

## Buttons.

common-close = Close
common-cancel = Cancel
common-confirm = Confirm
common-take-back = Take back
common-new-game = New game
common-rematch = Rematch
common-review = Review
common-learn = Learn
# What a screen reader calls the row of buttons under the board.
common-tools = Game actions
# Under "Take back".
# $count (Number) - How many take-backs are left in this round.
common-take-backs-left = { $count } left
common-loading = Loading…

## The rules in brief, beside the board on a wide screen and at the top of the help.

common-how-to-play = How to play
common-in-brief =
    Take turns drawing a line between two neighbouring dots. Draw the fourth side of a box and it is
    yours, and you go again. Whoever has the most boxes when the board is full wins.

## The computer players' names, from the weakest to the strongest.

common-level-rookie = Rookie
common-level-classic = Classic
common-level-steady = Steady
common-level-sharp = Sharp
common-level-master = Master

## Names.

# A stand-in is a computer that plays a person's seat while they are away.
# $name (Text) - The person.
common-name-with-stand-in = { $name } (stand-in)
# In place of the name of someone who has erased their data.
common-former-player = Former player
# $earlier (Text) - A player, or this message about the players before the next.
# $next (Text) - The next player.
common-versus = { $earlier } vs { $next }

## Punctuation between whole messages.

# The title of the browser's tab.
# $status (Text) - The screen's name, or whose turn it is.
common-title = { $status } · { -product }
# Makes a sentence of a phrase that is read aloud among others.
# $phrase (Text) - Such as "Your turn".
common-sentence = { $phrase }.
# $first (Text) - A whole sentence.
# $second (Text) - The sentence after it.
common-two-sentences = { $first } { $second }
# $earlier (Text) - An item, or this message about the items before the next.
# $next (Text) - The next item.
common-two-items = { $earlier }, { $next }

## Going from screen to screen.

# In place of a screen or a sheet whose download has failed.
common-loading-failed = This could not be loaded. Check your connection. Still trying…
# What a screen reader says on arrival at a room.
common-room-screen = Game room
# The same at a game's review, its second try or its analysis board.
common-study-screen = Game study
