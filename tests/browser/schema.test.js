// Holds the JSON Schema against every gadget and starting file, and asks Taplo's language server to
// complete keys from it. It needs a debug build of `explore`.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import { isAbsolute, resolve } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import taplo from "@taplo/lsp";
import { Ajv } from "ajv";
import { parse } from "smol-toml";

const root = fileURLToPath(new URL("../..", import.meta.url));
const explore = resolve(root, process.env.CARGO_TARGET_DIR ?? "target", "debug/explore");
const schema = execFileSync(explore, ["schema"]);

test("the schema accepts every gadget, and no misspelt key", () => {
  const validate = new Ajv({ strictTypes: false }).compile(JSON.parse(schema.toString()));
  for (const folder of ["gadgets", "src/games", "rules/starters"]) {
    const all = readdirSync(resolve(root, folder), { recursive: true, encoding: "utf8" });
    const names = all.filter((name) => name.endsWith(".toml"));
    assert(names.length > 10, folder);
    for (const name of names) {
      const file = parse(readFileSync(resolve(root, folder, name), "utf8"), { integersAsBigInt: "asNeeded" });
      // The schema is for gadgets and kits, and a file of any other `kind` is a rule file.
      if ("kind" in file && file.kind !== "kit") continue;
      const misspelt = [{ ...file, nmae: "" }, { ...file, claim: [{ sasy: "" }] }];
      assert(validate(file), `${name}: ${JSON.stringify(validate.errors)}`);
      assert(!misspelt.some((file) => validate(file)), name);
    }
  }
});

/** Starts the language server in this process. The only file that it can read is the schema. */
async function languageServer() {
  /** @type {Map<unknown, (result: any) => void>} */
  const waiting = new Map();
  /** @param {Uint8Array} bytes */
  const discard = async (bytes) => bytes.length;
  const server = await taplo.TaploLsp.initialize(
    {
      now: () => new Date(),
      envVar: () => undefined,
      envVars: () => [],
      stdErrAtty: () => false,
      stdin: async () => new Uint8Array(),
      stdout: discard,
      stderr: discard,
      glob: () => [],
      readFile: (path) => (path === "/gadgets/gadget.schema.json" ? Promise.resolve(schema) : Promise.reject(path)),
      writeFile: async () => {},
      urlToFilePath: (url) => new URL(url).pathname,
      isAbsolute,
      cwd: () => "/gadgets",
      findConfigFile: () => undefined,
    },
    {
      onMessage({ id, method, params, result }) {
        if (method === "workspace/configuration") {
          // Without catalogs, the server fetches nothing.
          const result = params.items.map(() => ({ schema: { catalogs: [] } }));
          setImmediate(() => server.send({ jsonrpc: "2.0", id, result }));
        } else if (method === undefined) {
          waiting.get(id)?.(result);
        }
      },
    },
  );
  /** @type {(method: string, params: object) => void} */
  const notify = (method, params) => server.send({ jsonrpc: "2.0", method, params });
  /** @type {(method: string, params: object) => Promise<any>} */
  const request = (method, params) =>
    new Promise((answer) => {
      const id = waiting.size;
      waiting.set(id, answer);
      server.send({ jsonrpc: "2.0", id, method, params });
    });
  await request("initialize", { capabilities: {}, workspaceFolders: [{ uri: "file:///gadgets", name: "gadgets" }] });
  notify("initialized", {});
  return { notify, request };
}

globalThis.fetch = () => Promise.reject(new Error("this test uses no network"));

test("Taplo completes the keys of games, parts and claims", { timeout: 60_000 }, async () => {
  const { notify, request } = await languageServer();
  const cases = [
    ["ori", "origin", "close it is to its source"],
    ["game = 'mahjong'\nsec", "sections", "Cross sections"],
    ["game = 'klondike'\nsta", "stacks", "The stacks"],
    ["game = 'ncl'\n[edges.a]\nwei", "weight", "a weight for each end"],
    ["game = 'tantrix'\n[[part]]\nmir", "mirror", "left and right"],
    ["game = 'ncl'\n[[claim]]\nsta", "stays_reachable", "from every reachable state"],
    ["game = 'cnf'\n[[claim]]\npar", "parsimonious", "one solution"],
    ["game = 'dou-shou-qi'\n[[claim]]\ncan", "can_force", "can force"],
  ];
  for (const [typed, key, description] of cases) {
    const [uri, text] = [`file:///gadgets/${key}.toml`, `#:schema ./gadget.schema.json\nformat = 1\n${typed}\n`];
    notify("textDocument/didOpen", { textDocument: { uri, languageId: "toml", version: 1, text } });
    const position = { line: text.split("\n").length - 2, character: 3 };
    // The server answers nothing until it has opened the file and loaded the schema.
    /** @type {{ label: string, documentation?: { value: string } }[]} */
    let offers = [];
    for (let tries = 0; tries < 100 && offers.length === 0; tries++) {
      await sleep(50);
      offers = (await request("textDocument/completion", { textDocument: { uri }, position })) ?? [];
    }
    const offer = offers.find(({ label }) => label === key);
    assert(offer?.documentation?.value.includes(description), `${key} in ${offers.map(({ label }) => label)}`);
  }
});
