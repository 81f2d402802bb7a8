### The screens of the review, the analysis board and exercises. Verdicts are in verdict.ftl, and
### explanations in review.ftl. "Line 17" is the 17th line drawn.

study-bad-link = This link is damaged, so there is no game to show.
study-no-help-title = Finish your game first
# $opponent (Text) - Who the reader is playing.
study-no-help =
    You are playing { $opponent } online, so the solver stays out of it until that game ends.
study-share = Share
study-link = Link to this position

## The review.

study-end = The end
study-no-result = The game had no result
# A game that stopped early.
# $player (Person) - The winner.
# $ending (Ending: played, resigned, timeout, abandoned) - How the game ended.
study-won = { player-capitalised } won{ how-it-ended }
study-searching = Working back from the end…
study-try-again-here = Try again from here
study-show-mistake = Show the key mistake
study-mistakes = Mistakes
study-no-mistakes = No mistake has been proven.
study-lesson = Lesson
# The key to the graph, whose bars are of these two kinds.
study-proven = proven
study-estimate = estimate
# $line (Number) - The mistake.
study-mistake-decided = Line { $line } decided the game
# $line (Number) - The mistake.
study-mistake-lost-win = Line { $line } threw away a win
# $line (Number) - The mistake.
study-mistake-lost-tie = Line { $line } threw away a tie
# $line (Number) - The mistake.
# $boxes (Number) - How many fewer boxes its player ends with.
study-mistake-cost = Line { $line } cost { count-boxes }
# $player (Person) - Who drew it.
# $best (Flag) - Whether it is proven that no line was better.
study-drew-dashed =
    { $best ->
        [yes] { player-capitalised } drew the dashed line. No line was better.
       *[no] { player-capitalised } drew the dashed line.
    }

## For screen readers only.

# $side (Side: top, bottom, left, right) - Which side of a box the line is.
# $row (Number) - That box's row.
# $column (Number) - That box's column.
study-drawn-line = The line drawn was the { line-place }.
# $side (Side: top, bottom, left, right) - Which side of a box the line is.
# $row (Number) - That box's row.
# $column (Number) - That box's column.
study-starred-line = The starred line is the { line-place }.
# Follows a line's name on the analysis board.
# $lead (Text) - The final lead of whoever draws it, such as "+3".
# $proven (Flag) - Whether that is certain.
study-value-aloud =
    { $proven ->
        [yes] , { $lead } proven
       *[no] , { $lead } estimate
    }

## The analysis board. A variation is another way in which the game might have gone.

study-analysis = Analysis board
study-analyse = Analyse
study-new-board = New board
study-play-on = Play on
study-main-line = Game
study-variations = Variations
study-drop-variation = Delete this variation
study-key = Each number is the mover's final lead.
study-key-title = Reading the board
study-full-key =
    Each open line shows how far ahead its player finishes with best play, and the best are filled
    in. A ~ marks an estimate. Long chains are amber, and loops are purple and round. Whoever has
    control is the first to get the choice of a double-cross.
# $player (Person) - Who first gets the choice of a double-cross.
study-has-control =
    { $player ->
        [you] With best play you have control
       *[other] With best play { $player } has control
    }
study-no-control = No double-cross comes up in best play
study-control-unknown = Control is not known yet
# $most (Number) - The limit.
study-too-many-variations = A board holds { $most } variations. Delete one to start another.

## Importing a game. Little Golem is a website.

study-import = Import
study-import-title = Import a game
study-import-label = Paste our export, coordinates such as “5x5 b1 a2 d3”, or a Little Golem export.
# $size (Text) - Such as "5×5".
study-size-read-as = The record gives no board size, so it is read as { $size }.
# $kibibytes (Number) - The limit.
study-record-too-long = This cannot be read: a game record is at most { $kibibytes } KiB.
study-record-empty =
    This cannot be read: there are no moves here: they are written like b1 a2, or like
    ;b[hdb];r[vce].
# $written (Text) - The size as the record gives it.
# $most (Number) - The longest side.
study-record-bad-size =
    This cannot be read: a board is COLSxROWS in boxes, each from 1 to { $most }, not
    "{ $written }".
study-record-several-games = This cannot be read: there is more than one game here.
study-record-too-many-players = This cannot be read: only a game for two players can be read.
# $number (Number) - Which line of the game is wrong.
# $written (Text) - That line as the record gives it.
# $turn (Number) - The turn that it is in.
# $fault (MoveFault: unreadable, no-line, off-board, size-needed, taken, out-of-turn)
#   - What is wrong with it.
# $size (Text) - The board, such as "5x5".
study-record-bad-move =
    This cannot be read: move { $number } ("{ $written }", in turn { $turn }): { $fault ->
        [unreadable]
            that is not a line; lines are written like b1 or a2, or like hdb in a Little Golem turn.
        [no-line] that is a dot or a box, not a line.
        [off-board] that is off the { $size } board.
        [size-needed] that is off a { $size } board: put the size first, such as 7x7.
        [taken] that line is already drawn.
       *[out-of-turn] it is the other player's turn.
    }

## Exercises: lessons, puzzles, and trying a game again from one of its lines.

study-hint-label = Hint
study-start-again = Start again
study-try-again = Try again
study-solved = Solved
# While the computer shows why the reader's line loses.
study-refuting = See what follows…
# The reader has won, and the rest of the game is being played out.
study-finishing = You have enough boxes
study-retry-brief =
    This game is not counted, so take lines back or ask for a hint as often as you like.
study-retry-praise = This time you won it.
study-retry-failed = Not this time. Start again, or go back and try from an earlier line.
# $proven (Flag) - Whether it is certainly the best line.
# $side (Side: top, bottom, left, right) - Which side of a box the line is.
# $row (Number) - That box's row.
# $column (Number) - That box's column.
study-best-line =
    { $proven ->
        [yes] Best: { line-place }
       *[no] Best guess: { line-place }
    }
# $line (Number) - How many lines were already drawn, plus one.
# $opponent (Text) - A computer player.
study-retry-from = From line { $line }, against { $opponent }
