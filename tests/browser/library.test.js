// Plays every page of the library, on the screen of a phone. Each page is driven from inside, since
// real clicks would take too long; `pages.test.js` makes those.
/* global page */

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { address, errors, folder, newTab, root, run } from "./browser.js";

/**
 * Runs in the page, and returns what is wrong with it.
 * @param {{claims: {checks: Record<string, unknown>, verdict: string, witness?: string[]}[], outcomes?: unknown[]}} report
 */
function faultsOfPage(report) {
  /** @param {string} selector */
  const all = (selector) => /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);
  const status = () => all("#status")[0].textContent ?? "";
  const steps = () => all("#line button");
  /** @type {string[]} */
  const faults = [];
  /** @type {(isRight: unknown, fault: string) => void} */
  const expect = (isRight, fault) => void (isRight || faults.push(fault));

  expect(document.documentElement.scrollWidth <= innerWidth, "the page scrolls sideways");
  expect(all(".scroll, pre").every((box) => box.scrollWidth <= box.clientWidth + 1), "a box scrolls sideways");
  for (const text of [...document.querySelectorAll("text")].filter((it) => it.checkVisibility({ visibilityProperty: true }))) {
    const size = parseFloat(getComputedStyle(text).fontSize) * (text.getScreenCTM()?.a ?? 0);
    expect(size >= 11, `${text.textContent} is ${size} px`);
    const [own, box] = [text, text.closest(".scroll") ?? text].map((it) => it.getBoundingClientRect());
    const beyond = Math.max(box.left - own.left, own.right - box.right, box.top - own.top);
    expect(beyond < 1, `${text.textContent} is cut off`);
  }

  let seed = 1;
  for (let count = 1; count <= 10 && all("#moves button").length > 0; count++) {
    const moves = all("#moves button:not(.missing)");
    seed = (seed * 48271) % 2147483647;
    moves[seed % moves.length]?.click();
    expect(steps().length === count + 1, `move ${count} cannot be played`);
  }

  for (const button of all("[data-tour]")) {
    const { moves, frames, title } = page.tours[button.dataset.tour ?? ""];
    const { checks, witness } = report.claims[Number(button.dataset.tour)] ?? {};
    button.click();
    const line = steps();
    expect((line.length || 1) === moves.length + frames.length + 1, `${title} stops early`);
    // The witness of a board with agent ports names its traversals, and the page plays each step of those.
    if (page.words.some((word) => word.startsWith("enter:"))) expect(!witness?.length || line.at(-1)?.textContent?.startsWith("leave:"), `${title} ends on the board`);
    else if (witness) expect(`${line.slice(1).map((step) => step.textContent)}` === `${witness}`, `${title} has other moves`);
    if (!line.at(-1)?.ariaCurrent) line.at(-1)?.click();
    expect(document.querySelector("#shapes > *"), `${title} ends with no picture`);
    if (/^\w+ forces /.test(title)) expect(/has (reached|won)/.test(status()), `${title} ends with: ${status()}`);
    if (checks?.solvable) expect(status().startsWith("The puzzle is solved."), `${title} ends with: ${status()}`);
  }
  for (const [index, { checks, verdict, witness }] of report.claims.entries()) {
    if (witness || (checks.solvable && verdict === "holds")) expect(page.tours[index], `claim ${index} has no button`);
  }
  for (const row of all("tr:has(td)")) {
    const [button, solutions] = [row.querySelector("button"), row.querySelector('[data-column="solutions"]')];
    expect(button || solutions?.textContent === "0", `the row ${row.textContent} is dead`);
    if (report.outcomes) expect(page.tours[button?.dataset.tour ?? ""]?.title, `the row ${row.textContent} has no strategy`);
  }
  return faults;
}

test("every page of the library is in the index, fits a phone, and can be played", async () => {
  run("report", "gadgets", "--out", join(folder, "pages"), "--formats", "html,json");
  const [tab, second] = [await newTab(390), await newTab(390)];
  await tab.goto(address("pages", "index.html"));
  assert.equal(await tab.textContent("h2"), "Statements that fail");
  assert.equal(await tab.locator("html").evaluate((html) => html.scrollWidth), 390);
  const links = await tab.locator("article h3 a").evaluateAll((all) => all.map((a) => a.getAttribute("href") ?? ""));
  const files = readdirSync(join(root, "gadgets"), { recursive: true, encoding: "utf8" }).filter((name) => /^(?!sketches).*\.toml$/.test(name));
  // A rule file or a kit has a `kind`, and is no gadget.
  assert.equal(links.length, files.filter((name) => !/^kind = /m.test(readFileSync(join(root, "gadgets", name), "utf8"))).length);
  /** @type {string[]} */
  const faults = [];
  const playSome = async (/** @type {typeof tab} */ own) => {
    for (let link = links.pop(); link; link = links.pop()) {
      await own.goto(address("pages", link));
      const report = JSON.parse(readFileSync(join(folder, "pages", link.replace(/html$/, "json")), "utf8"));
      faults.push(...(await own.evaluate(faultsOfPage, report)).slice(0, 3).map((fault) => `${link}: ${fault}`));
    }
  };
  await Promise.all([tab, second].map(playSome));
  assert.deepEqual([...faults, ...errors], []);
  await tab.click("nav a");
  assert.equal(await tab.title(), "Gadgets and their verdicts");
});
