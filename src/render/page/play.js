
// Lets the reader play a `Game`, and step through the page's traces.
/* global page, words, gameAt, Zoom, button */

/** @typedef {{state: State, node: number, label: string, move?: number}} Step */

/** The search for a node of the diagram gives up after this many states. */
const MOST_SEARCHED = 20000;
const SVG = "http://www.w3.org/2000/svg";

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} selector */
const all = (selector) => /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);

const menu = /** @type {HTMLSelectElement} */ (byId("opening"));
const board = new Zoom(/** @type {SVGSVGElement} */ (document.querySelector("#board svg")));
const diagramZooms = new Map(
  [...document.querySelectorAll("[data-panel] svg")].map((svg) => {
    return [svg.closest("[data-panel]")?.getAttribute("data-panel"), new Zoom(/** @type {SVGSVGElement} */ (svg))];
  }),
);
const lastMove = Object.assign(document.createElementNS(SVG, "g"), { id: "last" });
byId("handles").before(lastMove);
const partMenu = Object.assign(document.createElement("select"), { id: "part", ariaLabel: "The part that is shown" });
const closePart = button("Close part", () => {
  const { name } = game.views[view];
  openView(game.views.reduce((outer, it, i) => (name.startsWith(`${it.name}.`) ? i : outer), 0));
});
byId("forward").after(partMenu, closePart);

let opening = 0;
let game = gameAt(0);
let view = 0;
/** @type {Step[]} */
let line = [];
let at = 0;
/** @type {HTMLElement | undefined} The button whose trace `line` began as. */
let source;
/** Whether `line` is still the whole of that trace. */
let isOnTrace = false;
/** @type {Handle | undefined} The handle that was clicked, and whose move has yet to be chosen. */
let held;
/** @type {Map<Element, () => void>} What a click on each of the drawn handles does. */
const clicks = new Map();

const diagram = () => page.diagrams[page.openings[opening].panel] ?? [];
const trace = () => (source ? page.tours[source.dataset.tour ?? ""] : undefined);
/** Whether `line` is the unsolved board and then a list of solutions. */
const isGallery = () => Boolean(trace()?.frames.length);
const strategyMove = () => trace()?.strategy?.find(([frame]) => frame === line[at].state[0])?.[1];

/**
 * @param {Step} step
 * @param {number} move
 * @returns {Step | undefined} nothing if the move is illegal, or the page lacks it
 */
function after({ state, node }, move, legal = game.legal(state)) {
  const { to, port } = legal.get(move) ?? {};
  const arc = diagram()[node]?.arcs.find((arc) => arc[0] === port);
  return to && { state: to, node: arc?.[1] ?? node, label: words[move], move };
}

/**
 * Makes `line` the moves from an opening, as far as they can be played.
 * @param {number} from
 * @param {number[]} moves
 * @param {HTMLElement} [button] the one whose trace they are
 */
function begin(from, moves = [], button = undefined) {
  [opening, source, isOnTrace] = [from, button, Boolean(button)];
  game = gameAt(from);
  if (view >= game.views.length) view = 0;
  line = [{ state: game.initial, node: 0, label: "start" }];
  for (const move of moves) {
    const next = after(line[line.length - 1], move);
    if (!next) break;
    line.push(next);
  }
}

/** @param {number} step */
function go(step) {
  at = Math.max(0, Math.min(step, line.length - 1));
  held = undefined;
  show();
}

/** @param {number} move */
function play(move) {
  const next = after(line[at], move);
  if (!next) {
    held = undefined;
    return show(`${words[move]} is legal, but leads beyond the positions that this page holds.`);
  }
  if (line[at + 1]?.move !== move) {
    line = [...line.slice(0, at + 1), next];
    isOnTrace = false;
    // A strategy goes on to answer whatever the reader plays against it.
    if (!trace()?.strategy) source = undefined;
  }
  return go(at + 1);
}

function forward() {
  const move = at + 1 < line.length ? undefined : strategyMove();
  if (move === undefined) go(at + 1);
  else play(move);
}

/** @param {number} index */
function openView(index) {
  view = index;
  board.chosen = undefined;
  go(at);
}

/**
 * A move that is on a piece and its target takes a click on each. If the first click played it, the
 * second would land on the piece again, and play its next move.
 * @param {Scene["handles"][number]} clicked
 * @param {Scene["handles"]} handles
 */
function choose({ handle, isOccupied, opens }, handles) {
  const inside = game.views.findIndex(({ name }, index) => opens && index > 0 && name === words[handle.n]);
  if (inside > 0) return openView(inside);
  const [first, legal] = [held, game.legal(line[at].state)];
  held = undefined;
  const shared = handle.m.filter((move) => first?.m.includes(move));
  const isSecond = shared.some((move) => legal.has(move));
  const possible = [...new Set(isSecond ? shared : handle.m)].filter((move) => legal.has(move));
  const isAlone = () => handles.every((other) => other.handle === handle || !other.handle.m.includes(possible[0]));
  if (possible.length === 1 && (isSecond || !isOccupied || isAlone())) return play(possible[0]);
  if (first === handle) return show();
  if (possible.length > 0) {
    held = handle;
    const choice = possible.length > 1 ? `has ${possible.length} moves: pick one` : "has one move: click its other end, or click it again";
    return show(`${words[handle.n]} ${choice}.`);
  }
  const refusals = game.refusals(line[at].state, shared.length > 0 ? shared : handle.m);
  const distinct = [...new Map(refusals.map(([move, why]) => [why, move]))].slice(0, 3);
  const said = distinct.map(([why, move]) => `${words[move]} is illegal: ${why}.`);
  return show(said.join(" ") || `${words[handle.n]} has no move.`, true);
}

/**
 * The fewest moves that lead from the opening to a node of the diagram, if a short search finds any.
 * @param {number} node
 */
function search(node) {
  /** @type {Map<string, {step: Step, from?: string}>} */
  const seen = new Map([[`${line[0].state} 0`, { step: line[0] }]]);
  for (const [key, { step }] of seen) {
    if (step.node === node) {
      const moves = [];
      for (let back = seen.get(key); back?.from; back = seen.get(back.from)) moves.unshift(back.step.move ?? -1);
      return moves;
    }
    const legal = seen.size < MOST_SEARCHED ? game.legal(step.state) : new Map();
    for (const next of [...legal.keys()].map((move) => after(step, move, legal))) {
      const name = `${next?.state} ${next?.node}`;
      if (next && !seen.has(name)) seen.set(name, { step: next, from: key });
    }
  }
  return undefined;
}

/**
 * Plays up to a node of the diagram, from this opening if it can.
 * @param {number} node
 */
function visit(node) {
  const before = { opening, game, line, source, isOnTrace };
  const others = [...page.openings.keys()].filter((i) => i !== opening && page.openings[i].panel === page.openings[opening].panel);
  const openings = [opening, ...others];
  const runs = openings.flatMap((from) => page.runs?.filter((run) => run.opening === from) ?? []);
  for (const run of [{ opening, moves: [] }, ...runs]) {
    begin(run.opening, run.moves);
    line.length = line.findIndex((step) => step.node === node) + 1;
    if (line.length > 0) return go(line.length);
  }
  for (const from of openings) {
    begin(from);
    const moves = search(node);
    if (!moves) continue;
    begin(from, moves);
    return go(line.length);
  }
  ({ opening, game, line, source, isOnTrace } = before);
  return show("This page found no moves that lead to that node.");
}

/** @param {HTMLElement} button */
function loadTrace(button) {
  const { opening, moves, frames } = page.tours[button.dataset.tour ?? ""];
  begin(opening, moves, button);
  if (isGallery()) line = [{ ...line[0], label: "unsolved" }, ...frames.map((frame, i) => ({ state: [frame], node: 0, label: `${i + 1}` }))];
}

/** @param {HTMLElement} button */
function showTrace(button) {
  loadTrace(button);
  go(isGallery() ? 1 : 0);
  byId("play").scrollIntoView({ block: "nearest" });
  if (line.length > 1) byId("forward").focus({ preventScroll: true });
}

/**
 * Makes a part of a picture respond to Enter and Space as a button does.
 * @param {HTMLElement | SVGElement} part
 * @param {() => void} act
 */
function onPress(part, act) {
  part.onkeydown = (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    act();
  };
}

/**
 * Edges can lie so close that their handles overlap. A click then means the edge whose line is
 * nearest, and of lines that lie on each other the shortest. Beside a line, it may mean a name.
 * @param {MouseEvent} event
 */
function clickedHandle({ target, clientX, clientY, isTrusted }) {
  const top = target instanceof Element ? target.closest("#handles > g") : null;
  if (!isTrusted || top?.querySelector("rect")) return top;
  const click = new DOMPoint(clientX, clientY).matrixTransform(board.svg.getScreenCTM()?.inverse());
  const hits = document.elementsFromPoint(clientX, clientY);
  const lines = hits.flatMap((path) => {
    if (!(path instanceof SVGPathElement && path.closest("#handles"))) return [];
    const length = path.getTotalLength();
    const points = Array.from({ length: Math.ceil(length) + 1 }, (_, along) => path.getPointAtLength(along));
    const distance = Math.min(...points.map(({ x, y }) => Math.hypot(x - click.x, y - click.y)));
    return [{ part: path.parentElement, distance, length }];
  });
  lines.sort((a, b) => (Math.abs(a.distance - b.distance) > 1 ? a.distance - b.distance : a.length - b.length));
  const name = hits.find((hit) => hit instanceof SVGTextElement)?.textContent;
  const prefix = view > 0 ? `${game.views[view].name}.` : "";
  const named = all("#handles > g").find((part) => part.dataset.name === prefix + name);
  return lines[0]?.distance < 3 ? lines[0].part : (named ?? lines[0]?.part);
}

/** @param {Handle} handle */
function outline(handle) {
  const part = document.createElementNS(SVG, "g");
  part.innerHTML = `<title></title>${words[handle.o]}`;
  part.children[0].textContent = part.dataset.name = words[handle.n];
  return part;
}

/**
 * @param {Scene} scene
 * @param {ReturnType<Game["legal"]>} offered
 */
function drawBoard({ shapes, handles }, offered) {
  if (game.views.length > 0) board.svg.setAttribute("viewBox", game.views[view].bounds.join(" "));
  byId("shapes").innerHTML = shapes.join("");
  clicks.clear();
  for (const shown of handles) {
    const moves = shown.handle.m.flatMap((move) => offered.get(move) ?? []);
    if (!shown.isOccupied && moves.length === 0) continue;
    const [part, act] = [outline(shown.handle), () => choose(shown, handles)];
    part.setAttribute("role", "button");
    part.tabIndex = 0;
    if (moves.length > 0) part.classList.add(moves.some(({ to }) => to) ? "free" : "missing");
    part.classList.toggle("held", shown.handle === held);
    onPress(part, act);
    clicks.set(part, act);
  }
  byId("handles").replaceChildren(...clicks.keys());
  const { move } = line[at];
  const moved = move === undefined ? [] : game.scene(line[at - 1].state, view).handles.filter(({ handle }) => handle.m.includes(move));
  lastMove.replaceChildren(...moved.map(({ handle }) => outline(handle)));
  board.update();
  if (!held) board.reveal(lastMove.children[0]);
}

/** @type {Step[] | undefined} The line whose steps are the buttons that are shown. */
let listed;

/** @param {ReturnType<Game["legal"]>} offered */
function drawButtons(offered) {
  const moves = [...offered].map(([move, { to }]) => {
    const made = button(words[move], () => play(move));
    if (!to) Object.assign(made, { className: "missing", ariaDisabled: "true", title: "This page lacks the position after this move." });
    return made;
  });
  byId("moves").replaceChildren(...(moves.length > 0 ? ["Legal:", ...moves] : []));
  if (listed !== line) {
    const steps = (listed = line).map(({ label }, step) => button(label, () => go(step)));
    byId("line").replaceChildren(...(steps.length > 1 ? [isGallery() ? "Solution:" : "Moves:", ...steps] : []));
  }
  byId("line").querySelector("[aria-current]")?.removeAttribute("aria-current");
  byId("line").children[at]?.setAttribute("aria-current", "step");
  byId("back").textContent = page.frames[0]?.length === 2 ? "← Back" : "← Undo";
  byId("first").textContent = isGallery() ? "Unsolved" : "Restart";
  for (const id of ["first", "back"]) byId(id).ariaDisabled = `${at === 0}`;
  byId("forward").ariaDisabled = `${at + 1 === line.length && strategyMove() === undefined}`;
  menu.selectedIndex = opening;
  if (partMenu.length !== game.views.length) partMenu.replaceChildren(...game.views.map(({ name }) => new Option(name ? `Part ${name}` : "Whole gadget")));
  [partMenu.selectedIndex, partMenu.hidden, closePart.hidden] = [view, game.views.length < 2, view === 0];
  all("[data-tour][aria-current]").forEach((other) => other.removeAttribute("aria-current"));
  source?.setAttribute("aria-current", "true");
  byId("caption").textContent = trace()?.title ?? "";
}

function drawDiagram() {
  const panel = `${page.openings[opening].panel}`;
  all("[data-node][aria-current]").forEach((part) => part.removeAttribute("aria-current"));
  const [lit] = all(`[data-panel="${panel}"] [data-node="${line[at].node}"]`);
  lit?.setAttribute("aria-current", "true");
  for (const part of all("[data-panel]").filter((part) => part.hidden === (part.dataset.panel === panel))) {
    part.hidden = !part.hidden;
    diagramZooms.get(part.dataset.panel)?.update();
  }
  diagramZooms.get(panel)?.reveal(lit);
}

/**
 * @param {Scene} scene
 * @param {boolean} canMove
 * @returns {[string, string]} the text of the status line, and its class
 */
function statusOf({ successes, notes }, canMove) {
  if (isGallery()) return [at === 0 ? "The unsolved board." : `Solution ${at}.`, ""];
  const [said, node, answer] = [[...successes, ...notes], diagram()[line[at].node], strategyMove()];
  const isStuck = successes.length === 0 && Boolean(node?.dead);
  if (at + 1 < line.length) said.push(`Next is ${line[at + 1].label}, move ${at + 1} of ${line.length - 1}.`);
  else if (answer !== undefined) said.push(`The strategy plays ${words[answer]}.`);
  else if (isOnTrace && at > 0) said.push("The line ends here.");
  if (isStuck) said.push("Dead end: no port can move any more.");
  else if (successes.length === 0 && line[at].node > 0 && node?.arcs.length === 0) return [[...said, "Finished: no port has a move left."].join(" "), "success"];
  else if (successes.length === 0 && page.diagrams.length > 0 && !canMove) said.push("No move is left.");
  return [said.join(" ") || page.hint, isStuck ? "refused" : successes.length > 0 ? "success" : ""];
}

/**
 * Draws the position again, and keeps the keyboard focus where it was.
 * @param {string} [message]
 * @param {boolean} [isRefusal]
 */
function show(message, isRefusal = false) {
  const [scene, legal] = [game.scene(line[at].state, view), game.legal(line[at].state)];
  const offered = new Map([...legal].filter(([move]) => !held || held.m.includes(move)));
  const focused = /** @type {HTMLElement} */ (document.activeElement);
  const group = focused.parentElement;
  drawButtons(offered);
  const [text, kind] = message ? [message, isRefusal ? "refused" : ""] : statusOf(scene, legal.size > 0);
  [byId("status").textContent, byId("status").className] = [text, kind];
  drawBoard(scene, offered);
  drawDiagram();
  const [list, current] = [byId("line"), all("#line [aria-current]")[0]];
  if (current) list.scrollTop = current.offsetTop - list.offsetTop - list.clientHeight / 2;
  if (group && !focused.isConnected) {
    const candidates = /** @type {HTMLElement[]} */ ([...group.children]);
    const replacement = group.id === "line" ? candidates[at] : candidates.find((part) => part.textContent === focused.textContent);
    (replacement ?? candidates[0] ?? byId("back")).focus({ preventScroll: true });
  }
}

/** @type {Record<string, () => void>} */
const keys = {
  Home: () => go(0),
  End: () => go(line.length),
  ArrowLeft: () => go(at - 1),
  ArrowRight: forward,
  Escape: () => (held || view === 0 ? go(at) : closePart.click()),
};
byId("first").onclick = keys.Home;
byId("back").onclick = keys.ArrowLeft;
byId("forward").onclick = keys.ArrowRight;
document.onkeydown = (event) => {
  if (event.target instanceof HTMLSelectElement || event.altKey || event.ctrlKey || event.metaKey || !keys[event.key]) return;
  event.preventDefault();
  keys[event.key]();
};
menu.onchange = () => {
  begin(menu.selectedIndex);
  go(0);
};
partMenu.onchange = () => openView(partMenu.selectedIndex);
byId("board").onclick = (event) => clicks.get(clickedHandle(event) ?? board.svg)?.();
for (const part of all("[data-tour]")) part.onclick = () => showTrace(part);
for (const row of all("tr:has([data-tour])")) {
  row.onclick = (event) => event.target instanceof HTMLButtonElement || row.querySelector("button")?.click();
}
for (const part of all("[data-node]")) onPress(part, (part.onclick = () => visit(Number(part.dataset.node))));

// The position is kept for the browser's Back, and for a page that `--watch` writes again. Moves are
// kept by their names, since the gadget may have changed by then.
let isRewritten = false;
addEventListener("rewritten", () => (isRewritten = true));
addEventListener("pagehide", () => {
  const [moves, tour] = [line.slice(1).map(({ label }) => label), isOnTrace ? source?.dataset.tour : undefined];
  sessionStorage.setItem(location.pathname, JSON.stringify({ opening, moves, tour, at, isRewritten }));
});
// A browser puts back the old choice of a menu after the script has run.
addEventListener("pageshow", () => setTimeout(() => ([menu.selectedIndex, partMenu.selectedIndex] = [opening, view])));

begin(0);
go(0);
diagramZooms.forEach((zoom) => zoom.update());

/** @type {{opening: number, moves: string[], tour?: string, at: number, isRewritten: boolean} | null} */
const kept = JSON.parse(sessionStorage.getItem(location.pathname) ?? "null");
const [loading] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
if (kept && kept.opening < page.openings.length && (kept.isRewritten || loading?.type === "back_forward")) {
  const [tour] = all(`[data-tour="${kept.tour}"]`);
  if (tour) loadTrace(tour);
  else begin(kept.opening, kept.moves.map((name) => words.indexOf(name)));
  go(kept.at);
}
