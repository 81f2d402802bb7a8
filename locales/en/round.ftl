### What is said during a round, on screen and aloud. A round is one game on one board.

## Around the board.

round-rule = Close a box to score and go again.
# A safe line gives no box its third side.
round-safe-lines = Safe lines left
# After the count of safe lines, while a box can be taken.
round-box-ready = box ready
# A chain is a row of boxes that can all be taken once it is opened.
round-longest-chain = Longest chain
# A button after a win.
# $size (Text) - A larger board, such as "5×5".
round-try-size = Try { $size }

# A player's place, such as "2nd".
# $place (Number) - The place.
round-ordinal = { place-ordinal }

## The players of a game on one device.

round-you = You
# The computer of the Classic preset.
round-ai = AI
# The letters that mark their boxes in the Classic preset.
round-you-stamp = Y
round-ai-stamp = A
round-blue = Blue
round-red = Red
round-green = Green
round-purple = Purple

## The status: whose turn it is, or the result. It must fit one line of a phone.

# $player (Person) - Who is to move.
round-turn =
    { $player ->
        [you] Your turn
       *[other] { $player }'s turn
    }
# $name (Text) - A computer player.
round-thinking = { $name } is thinking…
round-ai-thinking = AI thinking
# $player (Person) - Whose seat a computer is playing.
round-stand-in-turn = Computer plays for { player-inside }
# The last line is on its way to the server.
round-finishing = Finishing…
# $player (Person) - The winner.
round-wins =
    { $player ->
        [you] You win
       *[other] { $player } wins
    }
# $player (Person) - Whose seat the winning computer was playing.
round-stand-in-wins = The stand-in for { player-inside } wins
round-all-tied = It's a tie
# $names (Text) - A list of those who share first place.
round-leaders-tied = Tie: { $names }
# The reader in a list of names, such as "you and Ann".
round-you-in-list = you
round-was-aborted = Game aborted

## The line under the status.

# $round (Number) - The round's number.
# $player (Person) - Who draws the first line.
round-opens =
    { $player ->
        [you] Round { $round } · You open
       *[other] Round { $round } · { $player } opens
    }
round-closed-one = A box, so one extra move
round-closed-two = Two boxes, one extra move
# A warning about the line that the reader is about to draw.
# $boxes (Number) - How many boxes the opponent could then take.
round-gift = Gives away { count-boxes }
# The same among three or four players.
# $boxes (Number) - How many boxes the next player could then take.
# $player (Person) - The next player.
round-gift-to = Gives away { count-boxes } to { player-inside }
# $player (Person) - The loser.
round-resigned = { player-capitalised } resigned
# $player (Person) - The loser.
round-out-of-time = { player-capitalised } ran out of time
# $player (Person) - The loser.
round-abandoned = { player-capitalised } left the game
round-void = It counts for nothing
# $place (Number) - The reader's place.
# $shared (Flag) - Whether someone else has the same place.
# $players (Number) - Three or four.
round-own-place = You came { place-among-players }
# $score (Text) - Such as "13–12", the winner's boxes first.
round-final-score = Score { $score }

## The reader's record on this device, such as "2 wins · 1 loss · 0 ties".

# $count (Number) - Rounds won.
round-tally-wins =
    { $count ->
        [one] { $count } win
       *[other] { $count } wins
    }
# $count (Number) - Rounds lost.
round-tally-losses =
    { $count ->
        [one] { $count } loss
       *[other] { $count } losses
    }
# $count (Number) - Rounds tied.
round-tally-ties =
    { $count ->
        [one] { $count } tie
       *[other] { $count } ties
    }
# $name (Text) - A colour.
# $count (Number) - The rounds that it has won.
round-tally-of = { $name } { $count }
# $tally (Text) - The whole record.
round-record = So far: { $tally }

## For screen readers only.

round-scores = Scores
round-to-move = to move
round-keys = Arrow keys choose a line, and Enter draws it.
round-taken-back = Taken back.
# $columns (Number) - The board's width in boxes.
# $rows (Number) - Its height.
round-board-size = Board, { $columns } by { $rows } boxes
# $side (Side: top, bottom, left, right) - Which side of a box the line is.
# $row (Number) - That box's row.
# $column (Number) - That box's column.
# $state (Text) - One of the four messages below.
round-line-with-state = { line-place }: { $state }
round-line-drawn = drawn
round-line-closes = closes a box
round-line-safe = safe
round-line-third-side = third side
# $row (Number) - The box's row.
# $column (Number) - The box's column.
# $player (Person) - Its owner.
round-box-with-owner = Box at row { $row }, column { $column }: { player-capitalised }
# $player (Person) - Who drew it.
# $side (Side: top, bottom, left, right) - Which side of a box the line is.
# $row (Number) - That box's row.
# $column (Number) - That box's column.
# $boxes (Number) - How many boxes it closed.
round-drew-line =
    { $boxes ->
        [0] { player-capitalised } drew the { line-place }.
       *[other] { player-capitalised } drew the { line-place } and closed { count-boxes }.
    }
# One item in a list of the scores.
# $player (Person) - A player.
# $boxes (Number) - Their score.
round-score-of = { player-capitalised } { $boxes }
# One item in a list of the final places.
# $player (Person) - A player.
# $place (Number) - Their place.
round-place-of = { place-ordinal } { player-capitalised }
