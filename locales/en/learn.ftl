### Lessons and puzzles. The page's tests prove the scores and counts that the lessons give.

## The list of lessons and puzzles.

learn-pitch = There is more to this game than avoiding third sides. Each lesson takes a minute.
learn-lessons = Lessons
learn-puzzles = Puzzles
learn-daily = Daily puzzle
learn-done = Done
learn-analysis-hint = See the value of every line, or paste in a game.
learn-no-topic = There is no lesson or puzzle at this address.
learn-easy = Easy
learn-easy-hint = 4×4, no safe line left
learn-medium = Medium
learn-medium-hint = 4×4, a few safe lines
learn-hard = Hard
learn-hard-hint = 5×5, a few safe lines
learn-expert = Expert
learn-expert-hint = 5×5, further from the end
# $count (Number) - How many puzzles of one grade the reader has solved.
learn-solved-count = { $count } solved
# Under "Daily puzzle".
# $days (Number) - On how many days running the reader has solved it.
learn-streak =
    { $days ->
        [0] A new one every day, the same for everyone.
        [one] { $days } day in a row.
       *[other] { $days } days in a row.
    }

## In a lesson or a puzzle.

# $grade (Difficulty: easy, medium, hard, expert) - How hard it is.
# $number (Number) - Which puzzle of that grade it is.
learn-puzzle-title =
    { $grade ->
        [easy] Easy puzzle { $number }
        [medium] Medium puzzle { $number }
        [hard] Hard puzzle { $number }
       *[expert] Expert puzzle { $number }
    }
# $title (Text) - The lesson's title.
# $step (Number) - Which of its positions this is.
# $steps (Number) - How many it has.
learn-step-title = { $title } · { $step }/{ $steps }
learn-next = Next
learn-next-lesson = Next lesson
learn-next-puzzle = Next puzzle
learn-try-a-puzzle = Try a puzzle
learn-more-puzzles = More puzzles
learn-skip = Skip
# The name of the computer that plays perfectly.
learn-opponent = Solver
learn-puzzle-brief =
    You can win from here against perfect play, but most natural lines do not. Find the way.
learn-puzzle-praise = Well found. No defence could have stopped that.

## The lessons. Each has a title and a line under it. Each of its positions has a task, and a
## message for when that is done.

learn-go-again-title = Go again
learn-go-again-gist = One box leads to the next.
learn-go-again-task-1 =
    Draw the fourth side of a box and it is yours, and you go again. Start at the top left, and keep
    going.
learn-go-again-done-1 =
    Each box earned the move that took the next. That is how you take many boxes in one turn.
learn-go-again-task-2 = One line can close two boxes at once. Take all four boxes with two lines.
learn-go-again-done-2 =
    Two boxes, one extra move. Remember that: it is the secret of the double-cross.

learn-safe-lines-title = Safe lines
learn-safe-lines-gist = Avoid drawing a third side for as long as you can.
learn-safe-lines-task-1 =
    A third side hands a box to your opponent. A safe line gives no box its third side. Two are
    left: draw either.
learn-safe-lines-done-1 =
    Now no safe line is left, and it is your opponent who must give something away.
learn-safe-lines-task-2 =
    Only one safe line is left, and every other line loses. Look for boxes with fewer than two
    sides.
learn-safe-lines-done-2 =
    That was the last safe line. It is not always enough, as later lessons show, but here it wins.

learn-chains-title = Chains
learn-chains-gist = Open a chain, and your opponent takes all of it.
learn-chains-task-1 =
    Boxes with two sides link into chains, numbered here by length. Open one, and your opponent
    takes all of it. No line is safe, so choose what to give.
learn-chains-done-1 =
    You gave one box, and your opponent then had to open the eight. Played out, that is 8–1.

learn-double-cross-title = The double-cross
learn-double-cross-gist = Give two boxes to keep control.
learn-double-cross-task-1 =
    Take all four on offer and you must open the five: 4–5. So take two, then draw the far end of
    the last pair and leave it.
learn-double-cross-done-1 =
    Your opponent took the pair, and so had to move again and open the five. That is control, and it
    is worth 7–2.
learn-double-cross-task-2 =
    Three boxes are on offer, with a single box and a chain of five to come. Who will have to open
    the five? Think before you leave any.
learn-double-cross-done-2 =
    Taking all three and giving the single box makes 8–1. A double-cross here loses 2–7.

learn-loops-title = Loops
learn-loops-gist = Keeping control of a loop costs four boxes.
learn-loops-task-1 =
    A loop of six has been opened. To keep control of a loop, leave four: take two, then split the
    rest into two pairs.
learn-loops-done-1 = Four boxes bought you the chain of ten: 12–4. Taking all six loses 6–10.
learn-loops-task-2 =
    A loop of four has been opened. Leaving it costs four boxes, and only five others are left. Is
    control worth that?
learn-loops-done-2 = It was not. Taking the loop wins 5–4, and leaving it loses 4–5.

learn-handout-title = The hard-hearted handout
learn-handout-gist = Give a pair that cannot be handed back.
learn-handout-task-1 =
    You must give away the chain of two. Open it at an end and it can be handed back with a
    double-cross. Open it in the middle.
learn-handout-done-1 =
    Split in the middle, the pair could not be handed back, so your opponent had to open the seven:
    7–2.
learn-handout-task-2 =
    Chains of two, three and four. Only one line wins, and you will need a double-cross afterwards.
learn-handout-done-2 = A hard-hearted handout won you control, and a double-cross kept it: 5–4.

learn-long-chains-title = Counting long chains
learn-long-chains-gist = Their number, odd or even, decides who gets control.
learn-long-chains-task-1 =
    A chain of three or more is long. On 3×3, whoever drew the first line wants an even number of
    them. That was you: make it two.
learn-long-chains-done-1 =
    Two long chains, so your opponent must open the first, and you have control.
learn-long-chains-task-2 =
    This time your opponent drew the first line, so you want an odd number of long chains. Three
    lines are safe, and only one wins.
learn-long-chains-done-2 =
    Three long chains, and control is yours again. Count them before the safe lines run out.

learn-sacrifices-title = Early sacrifices
learn-sacrifices-gist = Sometimes every safe line loses.
learn-sacrifices-task-1 =
    Two lines are safe, and both lose. Give away a single box now, but the right one.
learn-sacrifices-done-1 = One box given early, and best play now wins you the game 6–3.
learn-sacrifices-task-2 =
    Fourteen lines are safe, and all fourteen lose. Just one line wins, and it gives away two boxes.
learn-sacrifices-done-2 =
    That was the only winning line. When the safe lines all lose, look for a box to give away.
