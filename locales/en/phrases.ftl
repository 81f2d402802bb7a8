### Terms and phrases that other messages refer to. Code never asks for them, so a translation may
### drop these and add its own. A phrase uses the arguments of the message that refers to it.

-product = Dots and Boxes

# $place as an ordinal number.
place-ordinal =
    { NUMBER($place, type: "ordinal") ->
        [one] { $place }st
        [two] { $place }nd
        [few] { $place }rd
       *[other] { $place }th
    }
# Where someone came among three or four players.
place-among-players =
    { $shared ->
        [yes] joint { place-ordinal } of { $players }
       *[no] { place-ordinal } of { $players }
    }
count-boxes =
    { $boxes ->
        [one] { $boxes } box
       *[other] { $boxes } boxes
    }
count-points =
    { $points ->
        [one] { $points } point
       *[other] { $points } points
    }
count-games =
    { $games ->
        [one] { $games } game
       *[other] { $games } games
    }
count-players =
    { $players ->
        [one] { $players } player
       *[other] { $players } players
    }
# Follows "won" or "lost", with its own space.
how-it-ended =
    { $ending ->
        [resigned] { " " }by resignation
        [timeout] { " " }on time
        [abandoned] { " " }by default
       *[played] { "" }
    }
# $player as the subject at the start of a sentence.
player-capitalised =
    { $player ->
        [you] You
       *[other] { $player }
    }
# $player in the middle of a sentence.
player-inside =
    { $player ->
        [you] you
       *[other] { $player }
    }
# A line, by the box that it is a side of.
line-place =
    { $side ->
        [top] top
        [bottom] bottom
        [left] left
       *[right] right
    } of row { $row }, column { $column }

## Reviews.

boxes-in-words =
    { $boxes ->
        [2] two
        [3] three
        [4] four
        [5] five
        [6] six
        [7] seven
        [8] eight
        [9] nine
        [10] ten
       *[other] { $boxes }
    }
taken-in-words =
    { $taken ->
        [2] two
        [3] three
        [4] four
        [5] five
        [6] six
        [7] seven
        [8] eight
        [9] nine
        [10] ten
       *[other] { $taken }
    }
all-taken =
    { $taken ->
        [2] both
       *[other] all { taken-in-words }
    }
loose-boxes =
    { $boxes ->
        [one] a box
       *[other] { boxes-in-words } boxes
    }
to-give =
    { $gift ->
        [chain] open the chain of { boxes-in-words }
        [loop] open the loop of { boxes-in-words }
       *[boxes] give away { loose-boxes }
    }
gave =
    { $gift ->
        [chain] opened the chain of { boxes-in-words }
        [loop] opened the loop of { boxes-in-words }
       *[boxes] gave away { loose-boxes }
    }
better-line =
    { $starred ->
        [yes] the starred line
       *[no] { $coordinate }
    }
from-line-on = from line { $line } on. Before that, nothing could be proven.
