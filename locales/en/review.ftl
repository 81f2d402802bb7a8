### A review's explanations, on the page and on the command line. "Line 17" is the 17th line drawn.
### In a double-cross, a player leaves the last boxes of a chain to the opponent, who must then open
### the next chain. Whoever can do that has control.

## Where the game was decided. If it stopped early, these must not say that anyone won.

# $line (Number) - The last mistake that changed the result.
# $played-out (Flag) - Whether the game went on to its last line.
review-decided =
    { $played-out ->
        [yes] Line { $line } decided the game.
       *[no] Line { $line } changed what best play would give.
    }
review-nothing-proven = Too many lines were still open to prove anything.
# $played-out (Flag) - Whether the game went on to its last line.
review-always-tied =
    { $played-out ->
        [yes] With best play this board is a tie, and no line changed that.
       *[no] Best play would have given a tie at every line.
    }
# $player (Person) - The winner.
# $went-first (Flag) - Whether they drew the first line.
review-always-winning =
    With best play whoever goes { $went-first ->
        [yes] first
       *[no] second
    } wins on this board, and { player-inside } kept the win throughout.
# $player (Person) - Who would have won a game that stopped early.
review-always-favoured = Best play would have favoured { player-inside } at every line.
# $line (Number) - The earliest line after which the result is proven.
# $played-out (Flag) - Whether the game went on to its last line.
review-tied-from =
    { $played-out ->
        [yes] With best play it was a tie { from-line-on }
       *[no] Best play would have given a tie { from-line-on }
    }
# $player (Person) - The winner.
# $line (Number) - The earliest line after which the result is proven.
review-winning-from =
    { $player ->
        [you] With best play you were winning { from-line-on }
       *[other] With best play { $player } was winning { from-line-on }
    }
# $player (Person) - Who would have won a game that stopped early.
# $line (Number) - The earliest line after which the result is proven.
review-favoured-from = Best play would have favoured { player-inside } { from-line-on }

## What was wrong with a line. These must not give away the right one.

# $player (Person) - Who made the mistake.
# $taken (Number) - How many boxes they took: two or more.
review-took-all = Taking { all-taken } made { player-inside } draw another line.
# $player (Person) - Who made the mistake.
# $taken (Number) - How many boxes they took: two or more.
# $gift (GiftKind: chain, loop, boxes) - What was given to the opponent.
# $boxes (Number) - How many boxes that was.
review-took-all-then-gave = Taking { all-taken } made { player-inside } { to-give }.
review-missed-double-cross = That passed up a double-cross.
# $boxes (Number) - How many boxes were left: two or four.
review-needless-double-cross = Leaving the last { boxes-in-words } cost more than control was worth.
# $player (Person) - The opponent.
review-missed-box = That left a box for { player-inside } to take.
review-wrong-order = That took the boxes in the wrong order.
# $player (Person) - The opponent.
review-half-hearted =
    Opening the pair at its end gave { player-inside } the choice of handing it back.
# $gift (GiftKind: chain, loop, boxes) - What was given to the opponent.
# $boxes (Number) - How many boxes that was.
review-needless-gift = That { gave } while there were still safe lines.
# $gift (GiftKind: chain, loop, boxes) - What was given to the opponent.
# $boxes (Number) - How many boxes that was.
review-gift-by-wrong-line = That { gave }, but with the wrong line.
# $gift (GiftKind: chain, loop, boxes) - What was given to the opponent.
# $boxes (Number) - How many boxes that was.
review-wrong-gift = That { gave }.
review-missed-sacrifice = That line was safe, but not good enough.
review-wrong-safe-line = That line was safe, but it was the wrong one.
# $player (Person) - Who made the mistake.
# $gift (GiftKind: chain, loop, boxes) - What was given to the opponent.
# $boxes (Number) - How many boxes that was.
review-wrong-safe-line-then-gave =
    That line was safe, but in the end { player-inside } had to { to-give }.

## What was right.

# Such as "Leave the last two and you win 7–2."
# $remedy (Remedy: leave, stop, cross, all, take, start, split, chain, loop, give, draw)
#   - What to do.
# $boxes (Number) - How many boxes to leave or give away.
# $starred (Flag) - Whether the better line has a star on the board.
# $coordinate (Text) - The better line's name if it has no star, such as "c4".
# $player (Person) - Who made the mistake.
# $prospect (Prospect: win, tie, loss, unplayed) - How they would then have done.
# $score (Text) - Such as "7–2", their boxes first.
review-advice =
    { $remedy ->
        [leave] Leave them with { better-line }
        [stop] Leave the last { boxes-in-words }
        [cross] Leave the last { boxes-in-words } with { better-line }
        [all] Take them
        [take] Take it with { better-line }
        [start] Start with { better-line }
        [split] Open it in the middle
        [chain] Open the chain of { boxes-in-words } with { better-line }
        [loop] Open the loop of { boxes-in-words } with { better-line }
        [give] Give away { loose-boxes } with { better-line }
       *[draw] Draw { better-line } instead
    } and { $prospect ->
        [win]
            { $player ->
                [you] you win
               *[other] { $player } wins
            }
        [tie]
            { $player ->
                [you] you tie
               *[other] { $player } ties
            }
        [loss]
            { $player ->
                [you] you lose only
               *[other] { $player } loses only
            }
       *[unplayed] best play would give { player-inside }
    } { $score }.
