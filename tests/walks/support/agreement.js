// Compares a screen with what the server says. Each function returns the first difference, or undefined if there is none.

const PHASE_NAMES = { waiting: "Not started", running: "Running", paused: "Paused", finishing: "Last games", ended: "Finished" };

function difference(what, shown, expected) {
  const [onScreen, onServer] = [JSON.stringify(shown), JSON.stringify(expected)];
  return onScreen === onServer ? undefined : `shows ${what} ${onScreen}, but the server has ${onServer}`;
}

/** Each box's owner, worked out from the moves with none of the product's code. */
function boxOwners({ cols, rows, first, moves, players }) {
  const owners = Array(cols * rows).fill(null);
  const sides = (box) => {
    const left = (rows + 1) * cols + box + Math.floor(box / cols);
    return [box, box + cols, left, left + 1];
  };
  const drawn = new Set();
  let seat = first;
  for (const line of moves) {
    drawn.add(line);
    const closed = [...owners.keys()].filter((box) => owners[box] === null && sides(box).every((side) => drawn.has(side)));
    for (const box of closed) owners[box] = seat;
    if (closed.length === 0) seat = (seat + 1) % players.length;
  }
  return owners;
}

/** Lines, boxes, score, turn and result. `seat` is the reader's, if they hold one in a round under way. */
export function compareTable(table, room, seat) {
  if (!table) return `shows no board, but the server has room ${room.code} for it`;
  const owners = boxOwners(room);
  const scores = room.players.map((_, seat) => owners.filter((owner) => owner === seat).length);
  const turn = room.phase === "playing" ? [room.next] : [];
  const isOwnTurn = turn.includes(seat) && !room.players[seat].computer;
  return (
    difference("the unconfirmed lines", table.unconfirmed, []) ??
    difference("the lines", table.drawn, room.moves.toSorted((one, other) => one - other)) ??
    difference("the boxes' owners", table.owners, owners) ??
    difference("the score", table.scores, scores) ??
    difference("the result", table.result, room.result && { winner: room.result.winner }) ??
    (room.result ? difference("the final score", table.scores, room.result.scores) : difference("the turn of", table.litSeats, turn)) ??
    difference("a playable board:", table.isPlayable, isOwnTurn)
  );
}

/** The phase, and the points in every list of entrants. */
export function compareEvent(shown, event) {
  if (!shown) return `shows no event, but the server has ${event.code}`;
  // A walk has fewer entrants than the list of leaders holds.
  const points = event.leaders.map(({ name, points }) => `${name.trim()}: ${points}`);
  const lists = shown.isFiltered ? [] : shown.standings;
  return difference("the phase", shown.phase, PHASE_NAMES[event.phase]) ?? lists.map((list) => difference("the points", list, points)).find(Boolean);
}
