
// The controls of the page: they change the line of play, and show it.
/* global page, words, Line, Zoom, Board, button, onPress */

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} selector */
const all = (selector) => /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);

const menu = /** @type {HTMLSelectElement} */ (byId("opening"));
const board = new Board(/** @type {SVGSVGElement} */ (document.querySelector("#board svg")), choose);
const diagramZooms = new Map(
  [...document.querySelectorAll("[data-panel] svg")].map((svg) => {
    return [svg.closest("[data-panel]")?.getAttribute("data-panel"), new Zoom(/** @type {SVGSVGElement} */ (svg))];
  }),
);
const partMenu = Object.assign(document.createElement("select"), { id: "part", ariaLabel: "The part that is shown" });
const closePart = button("Close part", () => {
  const { views } = line.game;
  openView(views.reduce((outer, it, i) => (views[view].name.startsWith(`${it.name}.`) ? i : outer), 0));
});
byId("forward").after(partMenu, closePart);

let line = new Line(0);
let view = 0;
/** @type {Handle | undefined} The handle that was clicked, and whose move has yet to be chosen. */
let held;

/**
 * Shows a step of the line, or of a new one.
 * @param {number} step
 */
function go(step, next = line) {
  [line, held] = [next, undefined];
  line.at = Math.max(0, Math.min(step, line.steps.length - 1));
  if (view >= line.game.views.length) view = 0;
  show();
}

/** @param {number} move */
function play(move) {
  held = undefined;
  show(line.play(move) ? undefined : `${words[move]} is legal, but leads beyond the positions that this page holds.`);
}

/** @param {number} index */
function openView(index) {
  view = index;
  board.zoom.chosen = undefined;
  go(line.at);
}

/**
 * A move that is on a piece and its target takes a click on each. If the first click played it, the
 * second would land on the piece again, and play its next move.
 * @param {ShownHandle} clicked
 */
function choose({ handle, isOccupied }) {
  const { game, step } = line;
  const inside = game.views.findIndex(({ name }, index) => handle.opens && index > 0 && name === words[handle.n]);
  if (inside > 0) return openView(inside);
  const [first, legal, { handles }] = [held, game.legal(step.state), game.scene(step.state, view)];
  held = undefined;
  const shared = handle.m.filter((move) => first?.m.includes(move));
  const isSecond = shared.some((move) => legal.has(move));
  const possible = [...new Set(isSecond ? shared : handle.m)].filter((move) => legal.has(move));
  const own = possible.filter((move) => handles.every((other) => other.handle === handle || !other.handle.m.includes(move)));
  if (possible.length === 1 && (isSecond || !isOccupied || own.length === 1)) return play(possible[0]);
  if (first === handle) return own.length === 1 ? play(own[0]) : show();
  if (possible.length > 0) {
    held = handle;
    const again = own.length === 1 ? `, or click it again for ${words[own[0]]}` : "";
    const choice = possible.length > 1 ? `has ${possible.length} moves: pick one${again}` : "has one move: click its other end, or click it again";
    return show(`${words[handle.n]} ${choice}.`);
  }
  const refusals = game.refusals(step.state, shared.length > 0 ? shared : handle.m);
  const distinct = [...new Map(refusals.map(([move, why]) => [why, move]))].slice(0, 3);
  const said = distinct.map(([why, move]) => `${words[move]} is illegal: ${why}.`);
  return show(said.join(" ") || `${words[handle.n]} has no move.`, true);
}

/** @param {number} node */
function visit(node) {
  const found = line.toNode(node);
  return found ? go(Infinity, found) : show("This page found no moves that lead to that node.");
}

/** @param {string} number */
function showTrace(number) {
  const traced = Line.ofTrace(number);
  go(traced.at, traced);
  byId("play").scrollIntoView({ block: "nearest" });
  if (line.steps.length > 1) byId("forward").focus({ preventScroll: true });
}

/** @type {Step[] | undefined} The steps whose buttons are shown. */
let listed;

/** @param {ReturnType<Game["legal"]>} offered */
function drawButtons(offered) {
  const { at, steps, game } = line;
  const moves = [...offered].map(([move, { to }]) => {
    const made = button(words[move], () => play(move));
    if (!to) Object.assign(made, { className: "missing", ariaDisabled: "true", title: "This page lacks the position after this move." });
    return made;
  });
  byId("moves").replaceChildren(...(moves.length > 0 ? ["Legal:", ...moves] : []));
  if (listed !== steps) {
    const buttons = (listed = steps).map(({ label }, step) => button(label, () => go(step)));
    byId("line").replaceChildren(...(steps.length > 1 ? [line.showsSolutions ? "Solution:" : "Moves:", ...buttons] : []));
  }
  all("#line [aria-current], [data-tour][aria-current]").forEach((other) => other.removeAttribute("aria-current"));
  byId("line").children[at]?.setAttribute("aria-current", "step");
  all(`[data-tour="${line.traceNumber}"]`)[0]?.setAttribute("aria-current", "true");
  const hasSolutions = Object.values(page.tours).some(({ frames }) => frames.length > 0);
  [byId("first").textContent, byId("back").textContent] = hasSolutions ? ["Unsolved", "← Back"] : ["Restart", "← Undo"];
  for (const id of ["first", "back"]) byId(id).ariaDisabled = `${at === 0}`;
  byId("forward").ariaDisabled = `${at + 1 === steps.length && line.nextMove === undefined}`;
  menu.selectedIndex = line.opening;
  if (partMenu.length !== game.views.length) partMenu.replaceChildren(...game.views.map(({ name }) => new Option(name ? `Part ${name}` : "Whole gadget")));
  [partMenu.selectedIndex, partMenu.hidden, closePart.hidden] = [view, game.views.length < 2, view === 0];
  byId("caption").textContent = line.trace?.title ?? "";
}

function drawDiagram() {
  const panel = `${line.panel}`;
  all("[data-node][aria-current]").forEach((part) => part.removeAttribute("aria-current"));
  const [lit] = all(`[data-panel="${panel}"] [data-node="${line.step.node}"]`);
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
  const { at, steps, step, nextMove } = line;
  if (line.showsSolutions) return [at === 0 ? "The unsolved board." : `Solution ${at}.`, ""];
  const [said, node] = [[...successes, ...notes], line.diagram[step.node]];
  if (at + 1 < steps.length) said.push(`Next is ${steps[at + 1].label}, move ${at + 1} of ${steps.length - 1}.`);
  else if (nextMove !== undefined) said.push(`The strategy plays ${words[nextMove]}.`);
  else if (line.isOnTrace && at > 0) said.push("The line ends here.");
  if (successes.length > 0) return [said.join(" "), "success"];
  if (node?.dead) return [[...said, "Dead end: no port can move any more."].join(" "), "refused"];
  if (step.node > 0 && node?.arcs.length === 0) return [[...said, "Finished: no port has a move left."].join(" "), "success"];
  if (page.diagrams.length > 0 && !canMove) said.push("No move is left.");
  return [said.join(" ") || page.hint, ""];
}

/**
 * Draws the position again, and keeps the keyboard focus where it was.
 * @param {string} [message]
 * @param {boolean} [isRefusal]
 */
function show(message, isRefusal = false) {
  const { game, steps, at } = line;
  const { state, move } = line.step;
  const [scene, legal] = [game.scene(state, view), game.legal(state)];
  const offered = new Map([...legal].filter(([move]) => !held || held.m.includes(move)));
  const focused = /** @type {HTMLElement} */ (document.activeElement);
  const group = focused.parentElement;
  drawButtons(offered);
  const [text, kind] = message ? [message, isRefusal ? "refused" : ""] : statusOf(scene, legal.size > 0);
  [byId("status").textContent, byId("status").className] = [text, kind];
  const moved = move === undefined ? [] : game.scene(steps[at - 1].state, view).handles.filter(({ handle }) => handle.m.includes(move));
  board.draw(game.views[view], scene, offered, moved.map(({ handle }) => handle), held);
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
  End: () => go(Infinity),
  ArrowLeft: () => go(line.at - 1),
  ArrowRight: () => (line.nextMove === undefined ? go(line.at + 1) : play(line.nextMove)),
  Escape: () => (held || view === 0 ? go(line.at) : closePart.click()),
};
byId("first").onclick = keys.Home;
byId("back").onclick = keys.ArrowLeft;
byId("forward").onclick = keys.ArrowRight;
document.onkeydown = (event) => {
  if (event.target instanceof HTMLSelectElement || event.altKey || event.ctrlKey || event.metaKey || !keys[event.key]) return;
  event.preventDefault();
  keys[event.key]();
};
menu.onchange = () => go(0, new Line(menu.selectedIndex));
partMenu.onchange = () => openView(partMenu.selectedIndex);
for (const part of all("[data-tour]")) part.onclick = () => showTrace(part.dataset.tour ?? "");
for (const row of all("tr:has([data-tour])")) {
  row.onclick = (event) => event.target instanceof HTMLButtonElement || row.querySelector("button")?.click();
}
for (const part of all("[data-node]")) onPress(part, (part.onclick = () => visit(Number(part.dataset.node))));

// The position is kept for the browser's Back, and for a page that `--watch` writes again. Moves are
// kept by their names, since the gadget may have changed by then.
let isRewritten = false;
addEventListener("rewritten", () => (isRewritten = true));
addEventListener("pagehide", () => {
  const { opening, at, steps, isOnTrace, traceNumber } = line;
  const [moves, trace] = [steps.slice(1).map(({ label }) => label), isOnTrace ? traceNumber : undefined];
  sessionStorage.setItem(location.pathname, JSON.stringify({ opening, moves, trace, at, isRewritten }));
});
// A browser puts back the old choice of a menu after the script has run.
addEventListener("pageshow", () => setTimeout(() => ([menu.selectedIndex, partMenu.selectedIndex] = [line.opening, view])));

show();
diagramZooms.forEach((zoom) => zoom.update());

/** @type {{opening: number, moves: string[], trace?: string, at: number, isRewritten: boolean} | null} */
const kept = JSON.parse(sessionStorage.getItem(location.pathname) ?? "null");
const [loading] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
if (kept && kept.opening < page.openings.length && (kept.isRewritten || loading?.type === "back_forward")) {
  const { opening, moves, trace = "", at } = kept;
  go(at, trace in page.tours ? Line.ofTrace(trace) : new Line(opening, moves.map((name) => words.indexOf(name))));
}
