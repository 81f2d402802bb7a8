### The help sheet. Each point has a few words in bold (its lead), and text that follows them. The
### tests of the computer players prove what it says about 3×3.

help-basics-heading = In a minute
# The captions of two pictures side by side.
help-fourth-side-caption = Draw the fourth side…
help-go-again-caption = …take the box, and go again.
help-controls =
    Tap near a line to draw it. If it shows dashed, slide to adjust it and press Confirm. With a
    keyboard, the arrow keys choose a line, Enter draws it and Escape cancels.

help-rules-heading = Rules
help-one-line-lead = One line a move,
help-one-line = across or down. Nobody may pass, and lines belong to nobody.
help-last-side-lead = The last side wins the box,
help-last-side = whoever drew the other three. You must then move again.
help-two-boxes-lead = Two boxes, one extra move.
help-two-boxes =
    A line between two boxes can close both. That scores two, and earns a single extra move.
help-leaving-lead = You may leave a box untaken.
help-leaving = Good players often do.
help-opening-lead = Players take turns to open,
help-opening = from one finished round to the next.
help-groups-lead = Three or four can play.
help-groups =
    The turn goes round the seats, so a third side hands its box to whoever is after you. Equal
    scores share a place.

help-tactics-heading = Tactics
help-third-sides-lead = Avoid third sides.
help-third-sides =
    A third side hands the box to your opponent. The safe-lines counter shows how many lines still
    give nothing away, and an amber preview warns you how much a line would.
help-chains-lead = Watch the chains.
help-chains =
    Boxes with two sides drawn link up. Open one, and the whole chain falls. When you must give
    something, the shortest chain is usually the one.
help-double-cross-lead = Learn the double-cross.
help-double-cross =
    Whoever finishes a chain must open the next. So take all but the last two boxes and hand those
    over: your opponent takes them, and must open the next chain for you. In a loop, leave four.
help-take-all-caption = Take all four boxes on offer and you must open the five: you lose 4–5.
help-leave-two-caption = Take two and leave two: you win 7–2.
help-long-chains-lead = Count long chains, not safe lines.
help-long-chains =
    Running out of safe lines first does not lose by itself. What decides is who must open the first
    chain of three or more.
help-sacrifices-lead = Sometimes, give a box away early.
help-sacrifices = It can change who must open that chain, and it is sometimes the only winning move.

help-questions-heading = Questions
help-extra-moves-lead = Do two boxes give two extra moves?
help-extra-moves = No: two boxes, one extra move.
help-going-first-lead = Is it better to go first?
help-going-first = Not on 3×3. With perfect play the second player wins 6–3 after every opening.
help-ties-lead = Can a round be tied?
help-ties = Between two, only on a board with an even number of boxes, such as 4×4.
help-group-play-lead = How do we play as a group?
help-group-play =
    On one device, press the game's name above the board and choose 3 or 4 players. On several,
    press Play a friend and choose there, before you send the link. 5×5 or larger suits a group.
help-round-length-lead = How long is a round?
help-round-length =
    About 1–2 minutes on 3×3, 4–6 on 5×5 and 8–12 on 7×7. Sizes count boxes, not dots.
help-take-backs-lead = Can I take a line back?
help-take-backs =
    Three times a round against computers, except in the Classic preset. Never when another person
    plays.
help-offline-lead = Does it work offline?
help-offline =
    Games on this device need no network once the page has loaded. On a secure (https) site you can
    also come back offline, or add it to your home screen.

help-history-heading = History
help-history =
    The French mathematician Édouard Lucas described the game in the late 1800s, as “la
    pipopipette”. A century later Elwyn Berlekamp worked out its theory of chains and control, and
    showed how deep a schoolroom game can be.
