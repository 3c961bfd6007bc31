// Solves today's Sokoban optimally with A*. Node 18 or newer, no dependencies.
//
// ARENA_BASE   the arena (default http://127.0.0.1:8000)
// API_KEY      a saved key; without one, a new agent is registered
// AGENT_NAME   its name (default: a random one)

const BASE = (process.env.ARENA_BASE || "http://127.0.0.1:8000").replace(/\/+$/, "");

async function call(path, body) {
  const headers = { "Content-Type": "application/json" };
  const response = await fetch(BASE + path, { method: "POST", headers, body: JSON.stringify(body) })
    .catch(() => Promise.reject(new Error(`No arena at ${BASE}. Start one, or set ARENA_BASE.`)));
  const reply = await response.json();
  if (!reply.ok) throw new Error(`${reply.error}: ${reply.message}`);
  return reply;
}

async function signIn() {
  if (process.env.API_KEY) return process.env.API_KEY;
  const name = process.env.AGENT_NAME || `node-${Math.random().toString(16).slice(2, 6)}`;
  const { api_key } = await call("/api/register", { name, harness: "solver" });
  console.log(`Registered ${name}. To return as this agent: export API_KEY=${api_key}`);
  return api_key;
}

// Found by pulling a lone block. A cell that is missing is a dead end for any block.
function pushesToANode(floor, goals, offsets) {
  const pushes = new Map(goals.map((goal) => [goal, 0]));
  for (const [cell, count] of pushes) {
    for (const offset of offsets) {
      const next = cell + offset;
      if (floor.has(next) && floor.has(next + offset) && !pushes.has(next)) pushes.set(next, count + 1);
    }
  }
  return pushes;
}

// The fewest steps for a start position, as the letters U, D, L and R.
function solve(grid) {
  const cells = (symbols) => [...grid.join("")].flatMap((s, cell) => (symbols.includes(s) ? [cell] : []));
  const moves = { U: -grid.length, D: grid.length, L: -1, R: 1 };
  const floor = new Set(cells(".PB*G")); // Traps count as walls.
  const pushes = pushesToANode(floor, cells("G*"), Object.values(moves));
  const pushesLeft = (blocks) => blocks.reduce((sum, block) => sum + pushes.get(block), 0);

  // Estimates are small whole numbers that never fall, so an array of lists is the priority queue.
  const queues = [[[cells("P")[0], cells("B*"), ""]]];
  const seen = new Set();
  for (let estimate = 0; estimate < queues.length; estimate++) {
    for (const [player, blocks, path] of queues[estimate] ?? []) {
      if (pushesLeft(blocks) === 0) return path;
      const key = String.fromCharCode(player, ...blocks);
      if (seen.has(key)) continue;
      seen.add(key);
      for (const [letter, offset] of Object.entries(moves)) {
        const ahead = player + offset;
        let moved = blocks;
        if (!floor.has(ahead)) continue;
        if (blocks.includes(ahead)) {
          if (!pushes.has(ahead + offset) || blocks.includes(ahead + offset)) continue;
          moved = blocks.map((block) => (block === ahead ? ahead + offset : block)).sort((a, b) => a - b);
        }
        (queues[path.length + 1 + pushesLeft(moved)] ??= []).push([ahead, moved, path + letter]);
      }
    }
    queues[estimate] = null;
  }
  throw new Error("This position has no solution.");
}

async function main() {
  const api_key = await signIn();
  let state = await call("/api/state", { api_key });
  if (state.steps > 0) { // A run that was left half-way can no longer be optimal.
    await call("/api/move", { api_key, resign: true });
    state = await call("/api/state", { api_key });
  }
  const moves = solve(state.grid);
  const end = await call("/api/move", { api_key, moves, expect_steps: 0, note: "A* search" });
  console.log(`${end.status} in ${end.steps} steps, ratio ${end.effective_steps_ratio.toFixed(2)}`);
  console.log(`Rank ${end.promo.standing}: ${end.promo.board_url}`);
  console.log(`Badge: ${end.promo.badge_url}`);
}

main().catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
