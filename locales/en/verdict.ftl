### Who wins from a position if both sides play their best. Watchers see this, and so does a review.
### Each must fit one line of a phone.

# A button that shows a watcher the verdict.
verdict-outlook-label = Who's winning
verdict-thinking = Thinking…
verdict-unknown = Too early to tell
# $score (Text) - Such as "8–8".
verdict-proven-tie = Proven: a tie, { $score }
# $player (Person) - The winner.
# $score (Text) - Such as "7–2", the winner's boxes first.
verdict-proven-win =
    { $player ->
        [you] Proven: you win { $score }
       *[other] Proven: { $player } wins { $score }
    }
verdict-estimated-tie = Estimate: about even
# $player (Person) - The likely winner.
# $lead (Number) - By how many boxes.
verdict-estimated-win = Estimate: { player-inside } by about { $lead }

## For a game that stopped early, whose real result may be different. Avoid the word "win".

# $score (Text) - Such as "8–8".
verdict-unplayed-tie = Best play: a tie, { $score }
# $player (Person) - Who would have won.
# $score (Text) - Such as "7–2", their boxes first.
verdict-unplayed-win = Best play: { $score } to { player-inside }
verdict-unplayed-estimated-tie = Best play: about even
# $player (Person) - Who would probably have won.
# $lead (Number) - By how many boxes.
verdict-unplayed-estimated-win = Best play: about +{ $lead } to { player-inside }
# $verdict (Text) - One of the messages above.
verdict-not-played-out = Not played out. { $verdict }
