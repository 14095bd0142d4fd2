// Plays pages in Chromium, with the mouse and the keyboard.
/* global page, gameAt */

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { address, errors, explore, folder, newTab, root, run } from "./browser.js";

const tab = await newTab(1400);
/** @param {string[]} steps the path of a file within `folder` */
const visit = (...steps) => tab.goto(address(...steps));

/**
 * A test on the page of a gadget, which must cause no error and ask the network for nothing.
 * @param {string} name
 * @param {string[]} words the arguments of `explore`
 * @param {() => Promise<void>} steps
 */
function onPage(name, words, steps) {
  test(name, async () => {
    run(...words, "-o", join(folder, "page.html"));
    await visit("page.html");
    await steps();
    assert.deepEqual(errors.splice(0), []);
  });
}

/**
 * Writes a gadget file, and returns its path.
 * @param {string} name
 * @param {string} text
 */
function file(name, text) {
  writeFileSync(join(folder, name), `format = 1\n${text}`);
  return join(folder, name);
}

/** @param {string} name */
const handle = (name) => tab.locator(`#handles [data-name="${name}"]`);
const status = async () => (await tab.textContent("#status")) ?? "";
const lit = () => tab.textContent("[data-node][aria-current] title");
const picture = () => tab.innerHTML("#shapes");
const played = async () => (await tab.locator("#line button").allTextContents()).slice(1);
const marked = () => tab.locator("#last g").allTextContents();
/** @param {string} says */
const claim = (says) => tab.locator(".claims li", { hasText: says }).getByRole("button");

/**
 * Clicks with the mouse, on whatever lies in the middle of `target`.
 * @param {import("playwright-core").Locator} target
 */
async function clickOn(target) {
  await target.evaluate((part) => part.scrollIntoView({ block: "center", inline: "center" }));
  const { x, y } = await target.evaluate((part) => {
    // An edge that bows does not pass through the centre of its box.
    const curve = /** @type {SVGPathElement | null} */ (part.querySelector('path[d*="C"]'));
    const box = part.getBoundingClientRect();
    const middle = curve?.getPointAtLength(curve.getTotalLength() / 2).matrixTransform(curve.getScreenCTM() ?? undefined);
    return { x: middle?.x ?? box.x + box.width / 2, y: middle?.y ?? box.y + box.height / 2 };
  });
  await tab.mouse.click(x, y);
}

/** @param {string} names */
async function click(names) {
  for (const name of names.split(" ")) await clickOn(handle(name));
}

const straight = ["gadgets/half_crossover.toml", "--start", "straight"];

onPage("the half-crossover is played into its dead end, and back", straight, async () => {
  const first = await picture();
  await click("a");
  assert.match(await status(), /^a is illegal: the vertex `\w+` would have inflow \d, and needs 2\.$/);
  assert.equal(await picture(), first);
  await claim("the last outward port cannot move").click();
  const opening = await picture();
  await click("b f g e a");
  assert.equal(await lit(), "after b, a");
  await click("d");
  assert.equal(await lit(), "after b, a, d");
  assert.match(await status(), /Dead end/);
  await click("b");
  assert.match(await status(), /has been reversed already/);
  await tab.click("#back");
  assert.equal(await lit(), "after b, a");
  assert.notEqual(await picture(), opening);
  await tab.click("#first");
  assert.equal(await picture(), opening);
});

onPage("the keyboard alone is enough", straight, async () => {
  for (let presses = 0; (await handle("b").and(tab.locator(":focus")).count()) === 0; presses++) {
    assert(presses < 20);
    await tab.keyboard.press("Tab");
  }
  await tab.keyboard.press("Enter");
  assert.equal(await lit(), "after b");
  assert.equal(await tab.getAttribute(":focus", "data-name"), "b");
  await tab.keyboard.press("ArrowLeft");
  assert.equal(await lit(), "at the start");
  await tab.keyboard.press("ArrowRight");
  assert.equal(await lit(), "after b");
});

onPage("a node of the diagram is reached by moves that the rules allow", straight, async () => {
  await tab.locator("[data-node]", { hasText: "after d, c, b" }).click();
  assert.match(run("replay", ...straight, ...(await played())), /all legal\. Port moves: d c b/);
});

onPage("the crossover steps through its witness, and reaches every node", ["gadgets/crossover.toml"], async () => {
  const { witness } = JSON.parse(run("gadgets/crossover.toml", "--json")).claims[0];
  await claim("has the Full Crossing Property").click();
  for (const move of witness) {
    assert((await status()).startsWith(`Next is ${move},`));
    await tab.keyboard.press("Enter");
  }
  assert.equal(await lit(), "after B, A, D");
  assert.match(await status(), /Dead end/);
  for (const node of await tab.locator("[data-panel]:visible [data-node]").all()) {
    await node.dispatchEvent("click");
    assert.equal(await lit(), await node.textContent());
  }
});

onPage("a part can be opened, and lights up when something moves inside it", ["gadgets/crossover.toml"], async () => {
  const whole = await picture();
  const moves = await tab.locator("#moves button").allTextContents();
  const inner = moves.find((move) => move.includes(".")) ?? "";
  const [part] = inner.split(".");
  await click(part);
  const inside = await picture();
  await click(inner);
  assert.deepEqual([await played(), await marked()], [[inner], [inner]]);
  assert.equal(new Set([whole, inside, await picture()]).size, 3);
  await tab.getByText("Close part").click();
  assert.deepEqual([await picture(), await marked()], [whole, [part]]);
});

onPage("an intended end is no dead end", ["gadgets/ncl/choice.toml"], async () => {
  await tab.locator("[data-panel]:visible [data-node]").last().click();
  assert.match(await status(), /^Finished/);
  assert.doesNotMatch((await tab.textContent("main")) ?? "", /dead end/i);
});

onPage("the browser's Back leaves the menu, the board and the lit node as they were", ["gadgets/half_crossover.toml"], async () => {
  const shown = async () => [await tab.inputValue("#opening"), await picture(), await lit(), await tab.locator("h2:visible").allTextContents()];
  await tab.selectOption("#opening", { index: (await tab.locator("#opening option").count()) - 1 });
  await click("b");
  const before = await shown();
  writeFileSync(join(folder, "other.html"), "<!doctype html>");
  await visit("other.html");
  await tab.goBack();
  assert.deepEqual(await shown(), before);
});

onPage("a click on an edge or its name means that edge, and a large board zooms", ["gadgets/reductions/planar_ncl.toml"], async () => {
  const isFitted = () => tab.locator("#board").evaluate((box) => box.scrollWidth <= box.clientWidth && box.scrollHeight <= box.clientHeight);
  assert(await isFitted());
  for (let steps = 0; steps < 4; steps++) await tab.locator("#play").getByLabel("Zoom in").click();
  assert(!(await isFitted()));
  for (const edge of ["e3", "x1"]) {
    for (const target of [handle(edge), tab.locator("#shapes text").getByText(edge, { exact: true })]) {
      await clickOn(target);
      assert.equal((await played())[0] ?? (await status()).split(" ")[0], edge);
      await tab.locator("#opening").dispatchEvent("change");
    }
  }
  await tab.locator("#play").getByText("Fit").click();
  assert(await isFitted());
});

const corridor = file("corridor.toml", 'game = "sokoban"\nboard = "-@$-.#"');

onPage("a click on a piece and then its target plays one move, and a win is announced", [corridor], async () => {
  await click("r1c2 r1c3");
  assert.deepEqual([await played(), await marked()], [["push:r1c2:E"], ["r1c2", "r1c3"]]);
  await click("r1c3 r1c4");
  assert.equal(await status(), "The puzzle is solved.");
  assert.equal(await tab.getAttribute("#status", "class"), "success");
  await click("r1c3");
  assert.equal((await played()).at(-1), "walk:r1c4:W");
});

const jam = file("jam.toml", 'game = "rush-hour"\nboard = "AA.\\nBBC\\n..C\\n..."');

onPage("a car with one move waits for its target, and one with none says why", [jam], async () => {
  await click("r2c2");
  assert.match(await status(), /is illegal: r2c3 holds a shape/);
  await click("r1c2");
  assert.deepEqual(await played(), []);
  await click("r1c3");
  assert.equal((await played()).length, 1);
});

onPage("a legal sequence can be stepped through", ["gadgets/klondike/choice.toml"], async () => {
  const { claims } = JSON.parse(run("gadgets/klondike/choice.toml", "--json"));
  const sequences = claims.filter((/** @type {{checks: {legal?: string[]}}} */ it) => it.checks.legal);
  assert(sequences.length > 0);
  for (const { says, checks } of sequences) {
    await claim(says).click();
    assert.deepEqual(await played(), checks.legal);
  }
});

onPage("a move that the page lacks is marked before it is clicked", ["gadgets/reductions/mahjong.toml"], async () => {
  await claim("It can be won").click();
  await tab.locator("#line button").nth(40).click();
  const before = await picture();
  assert((await tab.locator("#handles .missing").count()) > 0);
  await tab.locator("#moves .missing").first().dispatchEvent("click");
  assert.match(await status(), /leads beyond/);
  assert.equal(await picture(), before);
  await tab.keyboard.press("End");
  assert.match(await status(), /^The puzzle is solved/);
});

onPage("a row of a table shows its solutions", ["gadgets/tantrix/three_wire_bare.toml"], async () => {
  const unsolved = await picture();
  const pictures = new Set([unsolved]);
  await tab.locator("tr:has(button) td").first().click();
  const count = Number(await tab.textContent("tr:has([aria-current]) .number"));
  assert(count > 1);
  for (let solution = 1; solution <= count; solution++) {
    assert.equal(await status(), `Solution ${solution}.`);
    pictures.add(await picture());
    await tab.keyboard.press("ArrowRight");
  }
  assert.equal(pictures.size, count + 1);
  await tab.click("#first");
  assert.equal(await picture(), unsolved);
});

onPage("tiles leave in pairs", ["gadgets/mahjong/and.toml"], async () => {
  const tiles = () => tab.locator("#handles g").count();
  await tab.locator("#moves button", { hasText: /^a$/ }).click();
  await tab.locator("#handles g:not(.free)").first().click();
  assert.match(await status(), /is illegal: /);
  await tab.locator("#moves button", { hasText: /^b$/ }).click();
  const before = await tiles();
  await tab.locator("#handles .free").first().click();
  await tab.locator("#handles .free").last().click();
  assert.deepEqual([await tiles(), await lit()], [before - 2, "after a, b"]);
});

const jungle = "gadgets/dou_shou_qi/and.toml";

onPage("two players take turns, and their witnesses are whole", [jungle], async () => {
  assert.equal(await status(), "Red is to move.");
  await tab.locator("#handles .free").first().click();
  await tab.locator("#handles .free:not(.held)").first().click();
  assert.equal(await status(), "Black is to move.");
  for (const { says, witness } of JSON.parse(run(jungle, "--json")).claims) {
    if (!witness?.length) continue;
    await claim(says).click();
    assert.deepEqual(await tab.locator("#line button").allTextContents(), ["start", ...witness]);
  }
});

onPage("a row's strategy reaches its outcome against any answers", [jungle], async () => {
  for (const seed of [0, 1, 2]) {
    await tab.locator("tr button").last().click();
    assert.match((await tab.textContent("#caption")) ?? "", /^Red forces/);
    for (let turn = 0; !(await status()).startsWith("Red has reached 1 at"); turn++) {
      assert(turn < 200);
      const answers = tab.locator("#moves button:not(.missing)");
      if ((await status()).startsWith("Red is to move")) await tab.keyboard.press("ArrowRight");
      else await answers.nth((seed * turn) % (await answers.count())).dispatchEvent("click");
    }
  }
});

const network = file(
  "network.toml",
  `game = "automaton"\nports = ["a", "b"]
  [[part]]\nname = "p"\ngadget = "wire.toml"\nports = { a = "a", b = "m" }
  [[part]]\nname = "q"\ngadget = "wire.toml"\nports = { a = "m", b = "b" }`,
);
file(
  "wire.toml",
  `game = "automaton"\nports = ["a", "b"]\nreversible = true\narcs = [["x", "a", "y"], ["y", "z"], ["z", "b", "w"]]
  start.x = { node = "x", ports = { a = "out", b = "in" } }`,
);

/**
 * Runs in the page. Returns the numbers of the states and moves that the script finds from the openings
 * of the first diagram.
 */
function countStates() {
  const openings = [...page.openings.keys()].filter((opening) => page.openings[opening].panel === 0);
  const seen = new Map(openings.map(gameAt).map(({ initial }) => [`${initial}`, initial]));
  const game = gameAt(0);
  let transitions = 0;
  for (const state of seen.values()) {
    for (const { to = [] } of game.legal(state).values()) seen.set(`${to}`, to), transitions++;
  }
  return { states: seen.size, transitions };
}

/**
 * Runs in the page. Plays up to 60 moves at random, and returns what is shown after each.
 * @param {number} seed
 */
function randomWalk(seed) {
  const steps = [];
  for (let count = 0; count < 60; count++) {
    const moves = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("#moves button")]);
    seed = (seed * 48271) % 2147483647;
    const move = moves[seed % moves.length];
    if (!move) break;
    move.click();
    const node = Number(document.querySelector("[data-node][aria-current]")?.getAttribute("data-node") ?? 0);
    steps.push({ move: move.textContent ?? "", node, picture: document.getElementById("shapes")?.innerHTML });
  }
  return steps;
}

// The second is whether the picture shows all of a state, which it does not where parts are closed.
for (const [gadget, showsAll] of /** @type {[string, boolean][]} */ ([
  ["half_crossover", true],
  ["crossover", false],
  ["ncl_unbounded/protected_or", true],
  ["rush_hour/and", true],
  ["sliding_blocks/or", true],
  ["token_sliding/or", true],
  ["motion/simulations/antiparallel_from_parallel", true],
  [network, true],
  [corridor, true],
])) {
  onPage(`the interpreter agrees with the rules on ${gadget.replace(folder, "")}`, [gadget], async () => {
    const [{ name, diagram, initial_states, states, transitions }] = JSON.parse(run(gadget, "--json")).starts;
    const openings = await tab.evaluate(() => page.openings.filter(({ panel }) => panel === 0).length);
    if (initial_states <= openings && states < 20000) assert.deepEqual(await tab.evaluate(countStates), { states, transitions });
    for (const seed of [1, 2, 3]) {
      await tab.click("#first", { force: true });
      const walk = await tab.evaluate(randomWalk, seed);
      const replay = JSON.parse(run("replay", gadget, "--start", name, "--json", ...walk.map(({ move }) => move)));
      assert(replay.legal && walk.length > 1);
      /** @type {{port?: string, state: string}[]} */
      const steps = replay.steps;
      /** @type {{from: number, to: number, port?: string, entrance?: string, exit?: string}[]} */
      const arcs = diagram.arcs;
      steps.forEach(({ port, state }, i) => {
        const from = walk[i - 1]?.node ?? 0;
        const arc = arcs.find((it) => it.from === from && (it.port ?? `${it.entrance} -> ${it.exit}`) === port);
        assert.equal(walk[i].node, arc?.to ?? from);
        const [byState, byPicture] = [steps.findIndex((it) => it.state === state), walk.findIndex((it) => it.picture === walk[i].picture)];
        assert(showsAll ? byPicture === byState : byPicture <= byState);
      });
    }
  });
}

onPage("a board with agent ports is played on the board", ["push/protodiode"], async () => {
  const first = await picture();
  await tab.locator("#handles .free").first().click();
  assert.match((await played())[0], /^enter:/);
  assert.notEqual(await picture(), first);
  await tab.locator("[data-node]").last().click();
  assert.equal(await lit(), await tab.locator("[data-node]").last().textContent());
  assert.match((await played()).join(" "), /^enter:.* push.* leave:\w+$/);
});

onPage("a board that is a part opens as a board, and is crossed by clicks on its ports", ["push/toggle"], async () => {
  await click("a");
  await tab.selectOption("#part", "Part board");
  const first = await picture();
  assert.deepEqual(await tab.locator("#names text").allTextContents().then((names) => names.sort()), [..."ABCDEFG"]);
  await click("A");
  assert.match((await played())[1], /^board\(0:E->A:/);
  assert.notEqual(await picture(), first);
});

onPage("a table is played on the box of its state", ["motion/door"], async () => {
  await click("c f f");
  assert.deepEqual(await played(), ["enter(c)", "open:c->f:shut", "leave(c->f)"]);
  assert.equal(await tab.locator("#shapes text").getByText("open").count(), 1);
});

const twoPlayers = file(
  "two_players.toml",
  `game = "bounded-2cl"\nports = ["a", "b"]\nblack = []\nentrances = ["a"]\nexits = ["b"]
  [vertices]\np = { gadget = "inner.toml", ports = { a = "a", b = "b" } }
  [edges]\na = { ends = ["p"] }\nb = { ends = ["p"] }\n[start]\nonly = { a = "out", b = "in", "p.m" = "p.u" }`,
);
file(
  "inner.toml",
  `game = "bounded-ncl"\nports = ["a", "b"]\n[edges]\na = { ends = ["u"], weight = 2 }
  m = { ends = ["u", "v"], weight = 2 }\nb = { ends = ["v"], weight = 2 }`,
);

onPage("a part of a game of two players can be opened, and lights up", [twoPlayers], async () => {
  const whole = await picture();
  await click("p");
  assert.match(await picture(), /m \(white\)/);
  await tab.locator("tr button").last().click();
  await tab.locator("#line button", { hasText: "p.m" }).click();
  assert.deepEqual(await marked(), ["p.m"]);
  await tab.getByText("Close part").click();
  assert.deepEqual(await marked(), ["p"]);
  assert.doesNotMatch(whole + (await picture()), /m \(white\)/);
});

onPage("a part of a chain lights up", ["dou_shou_qi/one_way_channel"], async () => {
  await tab.locator("#moves button", { hasText: "-" }).first().click();
  assert.equal((await marked())[2], "red_edge_protector");
});

test("with --watch, an open page reloads and keeps its moves", async (context) => {
  const text = readFileSync(corridor, "utf8");
  const gadget = join(folder, "watched.toml");
  writeFileSync(gadget, `name = "before"\n${text}`);
  const watcher = spawn(explore, [gadget, "--watch", "-o", join(folder, "watched.html")], { stdio: "ignore" });
  context.after(() => watcher.kill() && once(watcher, "exit"));
  for (let tries = 0; tries < 200 && !existsSync(join(folder, "watched.html")); tries++) await setTimeout(50);
  await visit("watched.html");
  await click("r1c2 r1c3");
  writeFileSync(gadget, `name = "after"\n${text}`);
  await tab.locator("h1", { hasText: "after" }).waitFor();
  await tab.locator("#line [aria-current]").waitFor();
  assert.deepEqual([await played(), errors.splice(0)], [["push:r1c2:E"], []]);
});

test("a page of the first release plays with today's script", async () => {
  cpSync(join(root, "tests/released/1/reports"), join(folder, "released"), { recursive: true });
  const [gadgets, written] = ["gadgets", "written"].map((name) => join(folder, "released", name));
  // Any report in the directory renews its script, and leaves the other pages as they are.
  run("report", corridor, "--out", written);
  assert.match(readFileSync(join(written, "explore.js"), "utf8"), /guardedGame/);
  await visit("released", "written", "and.html");
  await click("a b");
  assert.equal(await lit(), "after a, b");
  await visit("released", "written", "two_players.html");
  await tab.locator("tr button").first().click();
  assert.match(await status(), /to move|has won/);
  run("report", gadgets, "--out", written);
  assert.deepEqual(errors.splice(0), []);
});

const markup = "</script><!--<script><img src=x onerror=alert(1)>&amp;";
writeFileSync(
  join(folder, "markup.toml"),
  `format = 1\ngame = "ncl"\nname = "${markup}"\nports = ["${markup}", "b"]
  [edges]\n"${markup}" = { ends = ["<b>v"], weight = 1 }\nb = { ends = ["<b>v"], weight = 1 }
  [start]\n"<i>" = { "${markup}" = "in", b = "out" }`,
);

onPage("names stay text", [join(folder, "markup.toml")], async () => {
  assert.equal(await tab.textContent("h1"), markup);
  await tab.locator("#handles g").first().press("Enter");
  assert((await status()).startsWith(`${markup} is illegal: the vertex \`<b>v\``));
  assert.equal(await tab.locator("img, b, i").count(), 0);
});
