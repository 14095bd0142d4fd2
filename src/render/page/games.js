// Shows the frames that `frames.rs` stored, or interprets the guarded system of `system.rs`.
// Nothing here knows the rules of any game.
"use strict";
/* exported gameAt */

/**
 * A move is the index of its name in `words`. No state has two legal moves of the same name.
 * @typedef {number[]} State the value of each variable, or else the number of a frame alone
 * @typedef {{n: number, o: number, m: number[], opens?: boolean}} Handle its name, outline and moves, as indices into `words`
 * @typedef {{name: string, bounds: number[]}} View the whole gadget, or the inside of a part
 * @typedef {string | number | number[] | Handle | View | {success: number}} Item a shape, a note, a refusal, a handle, the start of a view, or a success
 * @typedef {[number, number] | {0: Condition, length: 1} | {0: number, 1: Condition[], length: 2}} Condition a variable's value, a negation, or "at least"
 * @typedef {[number, number | null, Condition[], [number, number | null][]]} Action its name, label, guard and assignments
 * @typedef {{opening: number, moves: number[], frames: number[], title: string, strategy?: [number, number][]}} Trace
 *
 * @typedef {View & {shapes: [Condition, number[]][], handles: [number, Condition][]}} SystemView a handle has the condition that it is occupied
 *
 * @typedef {object} System
 * @property {Action[]} actions
 * @property {[Condition, [number, number]][]} invariants
 * @property {[number, number, number][]} facts a variable, a value, and the words for that
 * @property {SystemView[]} views
 *
 * @typedef {object} PageData
 * @property {string[]} words
 * @property {Item[]} items
 * @property {number[][][]} edits
 * @property {number[][]} frames the parent, the edit, and then each legal move and its frame
 * @property {[number, number, number][]} [turns] a frame, a move, and the port that it turns there
 * @property {[number, number][]} [ports] in a page of the first release, the port of each move
 * @property {System[]} systems
 * @property {({panel: number} & ({frame: number} | {system: number, values: State, goal: Condition | null}))[]} openings
 * @property {{arcs: [number, number][], dead: boolean}[][]} diagrams
 * @property {Record<string, Trace>} tours
 * @property {Trace[]} [runs] runs that lead to nodes of the diagrams
 * @property {string} hint
 *
 * @typedef {object} Scene
 * @property {string[]} shapes
 * @property {{handle: Handle, isOccupied: boolean}[]} handles
 * @property {string[]} successes
 * @property {string[]} notes
 *
 * @typedef {object} Game
 * @property {State} initial
 * @property {View[]} views
 * @property {(state: State) => Map<number, {to?: State, port?: number}>} legal a move that the page lacks has no `to`
 * @property {(state: State, view: number) => Scene} scene
 * @property {(state: State, moves: number[]) => [number, string][]} refusals the moves most worth explaining, and why each is illegal
 */

/** @type {PageData} */
const page = JSON.parse(document.getElementById("film")?.textContent ?? "");
const { words } = page;

/** @param {number} opening */
function gameAt(opening) {
  const from = page.openings[opening];
  return "frame" in from ? recordedGame(from.frame) : guardedGame(page.systems[from.system], from.values, from.goal);
}

/** @type {Map<number, number[]>} The frames that have been shown, from which others are a few edits away. */
const shownFrames = new Map();

/** @param {number} frame */
function itemsOf(frame) {
  const edits = [];
  let known = frame;
  for (; known >= 0 && !shownFrames.has(known); known = page.frames[known][0]) edits.push(page.frames[known][1]);
  let items = shownFrames.get(known) ?? [];
  for (const [place, removed, ...inserted] of edits.reverse().flatMap((edit) => page.edits[edit])) {
    items = items.slice(0, place).concat(inserted, items.slice(place + removed));
  }
  shownFrames.set(frame, items);
  return items.map((item) => page.items[item]);
}

/**
 * @param {number} first
 * @returns {Game}
 */
function recordedGame(first) {
  const turns = new Map(page.turns?.map(([frame, move, port]) => [`${frame} ${move}`, port]));
  const ports = new Map(page.ports);
  return {
    initial: [first],
    views: itemsOf(first).filter((item) => typeof item === "object" && "bounds" in item),
    legal([frame]) {
      const [row, moves] = [page.frames[frame], new Map()];
      for (let i = 2; i < row.length; i += 2) {
        const port = turns.get(`${frame} ${row[i]}`) ?? ports.get(row[i]);
        moves.set(row[i], { to: row[i + 1] < 0 ? undefined : [row[i + 1]], port });
      }
      return moves;
    },
    scene([frame], view) {
      /** @type {Scene} */
      const scene = { shapes: [], handles: [], successes: [], notes: [] };
      let isShown = true;
      for (const item of itemsOf(frame)) {
        if (typeof item === "number") scene.notes.push(words[item]);
        else if (typeof item === "string") isShown && scene.shapes.push(item);
        else if ("success" in item) scene.successes.push(words[item.success]);
        else if ("bounds" in item) isShown = item.name === this.views[view].name;
        else if ("m" in item && isShown) scene.handles.push({ handle: item, isOccupied: true });
      }
      return scene;
    },
    refusals: ([frame], moves) =>
      itemsOf(frame).flatMap((item) => (Array.isArray(item) && moves.includes(item[0]) ? [[item[0], words[item[1]]]] : [])),
  };
}

/**
 * The number of the parts of an "at least" that hold.
 * @param {Condition} condition
 * @param {State} state
 */
function countTrue(condition, state) {
  const parts = condition.length === 2 && typeof condition[1] !== "number" ? condition[1] : [];
  return parts.reduce((count, part) => count + Number(holds(part, state)), 0);
}

/**
 * @param {Condition} condition
 * @param {State} state
 * @returns {boolean}
 */
function holds(condition, state) {
  if (condition.length === 1) return !holds(condition[0], state);
  return typeof condition[1] === "number" ? state[condition[0]] === condition[1] : countTrue(condition, state) >= condition[0];
}

/**
 * @param {Condition} condition
 * @returns {number[]}
 */
function variablesOf(condition) {
  if (condition.length === 1) return variablesOf(condition[0]);
  return typeof condition[1] === "number" ? [condition[0]] : condition[1].flatMap(variablesOf);
}

/**
 * An action is enabled if its guard holds, and the state after its assignments meets every invariant.
 * @param {System} system
 * @param {State} initial
 * @param {Condition | null} goal
 * @returns {Game}
 */
function guardedGame({ actions, invariants, facts, views }, initial, goal) {
  /** @type {Set<System["invariants"][number]>[]} The invariants that read each variable. */
  const readers = initial.map(() => new Set());
  for (const invariant of invariants) variablesOf(invariant[0]).forEach((variable) => readers[variable].add(invariant));

  /**
   * Makes the assignments of `action` in `state` while `read` looks at it. Most actions are not
   * enabled, so this saves a copy of the state for each.
   * @template T
   * @param {State} state
   * @param {Action} action
   * @param {(broken: System["invariants"][number] | undefined) => T} read
   */
  function tentatively(state, [, , , assignments], read) {
    const before = assignments.map(([variable]) => state[variable]);
    for (const [variable, value] of assignments) state[variable] = value ?? 1 - state[variable];
    const affected = assignments.flatMap(([variable]) => [...readers[variable]]);
    const result = read(affected.find(([invariant]) => !holds(invariant, state)));
    assignments.forEach(([variable], i) => (state[variable] = before[i]));
    return result;
  }

  /**
   * @param {State} state
   * @param {Action} action
   * @param {Condition[]} failing the conjuncts of its guard that do not hold
   */
  function reason(state, action, failing) {
    if (failing.length === 0) {
      return tentatively(state, action, (broken) => broken?.[1].map((word) => words[word]).join(`${countTrue(broken[0], state)}`));
    }
    const read = variablesOf(failing[0]);
    const stated = facts.filter(([variable, value]) => state[variable] === value && read.includes(variable));
    return stated.map(([, , fact]) => words[fact]).join(", and ") || "the rules never allow it";
  }

  return {
    initial,
    views,
    legal(state) {
      const moves = new Map();
      for (const action of actions) {
        const [name, port, guard] = action;
        const to = guard.every((it) => holds(it, state)) && tentatively(state, action, (broken) => !broken && [...state]);
        if (to) moves.set(name, { to, port: port ?? undefined });
      }
      return moves;
    },
    scene: (state, view) => ({
      shapes: views[view].shapes.flatMap(([when, items]) => (holds(when, state) ? items.map((it) => `${page.items[it]}`) : [])),
      handles: views[view].handles.map(([item, when]) => ({ handle: /** @type {Handle} */ (page.items[item]), isOccupied: holds(when, state) })),
      successes: goal && holds(goal, state) ? ["The puzzle is solved."] : [],
      notes: [],
    }),
    // A guard begins with the place of the piece that moves. So the actions that a player may have
    // meant are those whose first conjunct holds, and among them those that fail in the fewest others.
    refusals(state, moves) {
      const wanted = new Set(moves);
      const tried = actions.filter(([name]) => wanted.has(name)).map((action) => {
        const failing = action[2].filter((conjunct) => !holds(conjunct, state));
        return { action, failing, rank: failing.length > 0 && failing[0] === action[2][0] ? Infinity : failing.length };
      });
      const best = tried.reduce((least, { rank }) => Math.min(least, rank), Infinity);
      return tried.filter(({ rank }) => rank === best).map(({ action, failing }) => [action[0], reason(state, action, failing) ?? ""]);
    },
  };
}
