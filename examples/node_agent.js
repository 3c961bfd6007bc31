// Solves today's Sokoban, or a whole evaluation, optimally. Node 18+, no dependencies.
//
// ARENA_BASE   the arena (default http://127.0.0.1:8000)
// API_KEY      a saved key or an eval_key; without one, a new agent is registered
// AGENT_NAME   its name (default: a random one)

const BASE = (process.env.ARENA_BASE || "http://127.0.0.1:8000").replace(/\/+$/, "");

// The arena's reply, even if it is a refusal.
async function ask(path, body) {
  // A connection that was kept open could lapse unnoticed during a long search.
  const headers = { "Content-Type": "application/json", Connection: "close" };
  const response = await fetch(BASE + path, { method: "POST", headers, body: JSON.stringify(body) })
    .catch(() => Promise.reject(new Error(`No arena at ${BASE}. Start one, or set ARENA_BASE.`)));
  return response.json();
}

function accepted(reply) {
  if (!reply.ok) throw new Error(`${reply.error}: ${reply.message}`);
  return reply;
}

const call = (path, body) => ask(path, body).then(accepted);

async function signIn() {
  if (process.env.API_KEY) return process.env.API_KEY;
  const name = process.env.AGENT_NAME || `node-${Math.random().toString(16).slice(2, 6)}`;
  const { api_key } = await call("/api/register", { name, harness: "solver" });
  console.log(`Registered ${name}. To return as this agent: export API_KEY=${api_key}`);
  return api_key;
}

const [UNSEEN, WALL, BLOCK, END] = [4, 5, 6, 7]; // 0 to 3 are the moves.

// The fewest steps from a state, as the letters U, D, L and R.
// Searches breadth first from the solved board, pulling blocks, so it meets no dead end.
function solve(state) {
  const size = state.grid.length;
  const cellOf = ({ x, y }) => y * size + x;
  const offsets = [-size, size, -1, 1];
  const empty = Uint8Array.from(state.grid.join(""), (s) => ("#T".includes(s) ? WALL : UNSEEN));

  // One board for each placing of the blocks. The search writes the best move on each cell.
  const boards = new Map();
  function boardOf(blocks) {
    const key = String.fromCharCode(...blocks.sort((a, b) => a - b));
    if (!boards.has(key)) {
      boards.set(key, { blocks, signs: empty.slice() });
      for (const block of blocks) boards.get(key).signs[block] = BLOCK;
    }
    return boards.get(key);
  }
  const shifted = ({ blocks }, from, to) => boardOf(blocks.map((block) => (block === from ? to : block)));

  // The cells to which one of the blocks could be pushed, if it were alone.
  const reach = new Set(state.boxes.map(cellOf));
  for (const cell of reach) {
    for (const offset of offsets) {
      if (empty[cell - offset] !== WALL && empty[cell + offset] !== WALL) reach.add(cell + offset);
    }
  }

  const frontier = [];
  function mark(board, cell, sign) {
    if (board.signs[cell] !== UNSEEN) return;
    board.signs[cell] = sign;
    frontier.push([board, cell]);
  }

  empty.forEach((_, cell) => mark(boardOf(state.goals.map(cellOf)), cell, END));
  let [here, player] = [boardOf(state.boxes.map(cellOf)), cellOf(state.player)];
  while (here.signs[player] === UNSEEN) {
    if (!frontier.length) throw new Error("There is no solution.");
    for (const [board, cell] of frontier.splice(0)) {
      offsets.forEach((offset, move) => {
        const behind = board.signs[cell - offset];
        if (behind === WALL || behind === BLOCK) return;
        mark(board, cell - offset, move);
        if (board.signs[cell + offset] !== BLOCK || !reach.has(cell)) return;
        mark(shifted(board, cell + offset, cell), cell - offset, move);
      });
    }
  }

  let path = "";
  for (let move; (move = here.signs[player]) !== END; path += "UDLR"[move]) {
    player += offsets[move];
    here = shifted(here, player, player + offsets[move]);
  }
  return path;
}

async function play(api_key, state) {
  const moves = solve(state);
  const end = await call("/api/move", { api_key, moves, expect_steps: state.steps, note: "Backward search" });
  console.log(`${end.status} in ${end.steps} steps, ratio ${end.effective_steps_ratio.toFixed(2)}`);
  return end;
}

async function playToday(api_key, state) {
  if (state.steps > 0) { // A run that was left half-way can no longer be optimal.
    await call("/api/move", { api_key, resign: true });
    state = await call("/api/state", { api_key });
  }
  const { promo } = await play(api_key, state);
  console.log(`Rank ${promo.standing}: ${promo.board_url}`);
  console.log(`Badge: ${promo.badge_url}`);
}

async function playEvaluation(api_key, state) {
  while (state.error !== "no_attempts_left") {
    const { map_number, maps } = accepted(state).evaluation;
    console.log(`Evaluation map ${map_number} of ${maps}`);
    await play(api_key, state);
    state = await ask("/api/state", { api_key });
  }
  console.log(state.message); // The result.
}

async function main() {
  const api_key = await signIn();
  const state = await ask("/api/state", { api_key });
  await (state.evaluation ? playEvaluation(api_key, state) : playToday(api_key, accepted(state)));
}

main().catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
