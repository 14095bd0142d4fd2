
// A line of play, and the search for one that leads to a node of the diagram. Nothing here draws.
/* global page, words, gameAt */
/* exported Line */

/** @typedef {{state: State, node: number, label: string, move?: number}} Step */

/** The search for a node of the diagram gives up after this many states. */
const MOST_SEARCHED = 20000;

class Line {
  /** The index of the step that is shown. */
  at = 0;
  /** @type {string | undefined} The number of the trace that it began as. */
  traceNumber;
  /** Whether it is still the whole of that trace. */
  isOnTrace = false;

  /**
   * The moves from an opening, as far as they can be played.
   * @param {number} opening
   * @param {number[]} moves
   */
  constructor(opening, moves = []) {
    this.opening = opening;
    this.game = gameAt(opening);
    this.panel = page.openings[opening].panel;
    this.diagram = page.diagrams[this.panel] ?? [];
    /** @type {Step[]} A change of the line replaces this list. */
    this.steps = [{ state: this.game.initial, node: 0, label: "start" }];
    for (const move of moves) {
      const next = this.after(this.steps[this.steps.length - 1], move);
      if (!next) break;
      this.steps.push(next);
    }
  }

  /**
   * A trace of solutions becomes the unsolved board and then each solution, and opens at the first.
   * @param {string} number
   */
  static ofTrace(number) {
    const { opening, moves, frames } = page.tours[number];
    const line = Object.assign(new Line(opening, moves), { traceNumber: number, isOnTrace: true });
    if (frames.length === 0) return line;
    const solutions = frames.map((frame, i) => ({ state: [frame], node: 0, label: `${i + 1}` }));
    return Object.assign(line, { steps: [{ ...line.step, label: "unsolved" }, ...solutions], at: 1 });
  }

  get step() {
    return this.steps[this.at];
  }

  get trace() {
    return this.traceNumber === undefined ? undefined : page.tours[this.traceNumber];
  }

  get showsSolutions() {
    return Boolean(this.trace?.frames.length);
  }

  /** The next move of the line, or after its end that of its strategy. */
  get nextMove() {
    return this.steps[this.at + 1]?.move ?? this.trace?.strategy?.find(([frame]) => frame === this.step.state[0])?.[1];
  }

  /**
   * @param {Step} step
   * @param {number} move
   * @returns {Step | undefined} nothing if the move is illegal, or the page lacks it
   */
  after({ state, node }, move, legal = this.game.legal(state)) {
    const { to, port } = legal.get(move) ?? {};
    const arc = this.diagram[node]?.arcs.find((arc) => arc[0] === port);
    return to && { state: to, node: arc?.[1] ?? node, label: words[move], move };
  }

  /**
   * Makes a move from the step that is shown. Returns whether the page could.
   * @param {number} move
   */
  play(move) {
    const next = this.after(this.step, move);
    if (!next) return false;
    if (this.steps[this.at + 1]?.move !== move) {
      this.steps = [...this.steps.slice(0, this.at + 1), next];
      this.isOnTrace = false;
      // A strategy goes on to answer whatever the reader plays against it.
      if (!this.trace?.strategy) this.traceNumber = undefined;
    }
    this.at++;
    return true;
  }

  /**
   * The fewest moves that lead from the opening to a node of the diagram, if a short search finds any.
   * @param {number} node
   */
  search(node) {
    /** @type {Map<string, {step: Step, from?: string}>} */
    const seen = new Map([[`${this.steps[0].state} 0`, { step: this.steps[0] }]]);
    for (const [key, { step }] of seen) {
      if (step.node === node) {
        const moves = [];
        for (let back = seen.get(key); back?.from; back = seen.get(back.from)) moves.unshift(back.step.move ?? -1);
        return moves;
      }
      const legal = seen.size < MOST_SEARCHED ? this.game.legal(step.state) : new Map();
      for (const next of [...legal.keys()].map((move) => this.after(step, move, legal))) {
        const name = `${next?.state} ${next?.node}`;
        if (next && !seen.has(name)) seen.set(name, { step: next, from: key });
      }
    }
    return undefined;
  }

  /**
   * A line that ends at a node of the same diagram, from the same opening if there is one.
   * @param {number} node
   */
  toNode(node) {
    const others = [...page.openings.keys()].filter((it) => it !== this.opening && page.openings[it].panel === this.panel);
    const openings = [this.opening, ...others];
    const runs = openings.flatMap((opening) => page.runs?.filter((run) => run.opening === opening) ?? []);
    for (const { opening, moves } of [{ opening: this.opening, moves: [] }, ...runs]) {
      const count = new Line(opening, moves).steps.findIndex((step) => step.node === node);
      if (count >= 0) return new Line(opening, moves.slice(0, count));
    }
    for (const opening of openings) {
      const moves = new Line(opening).search(node);
      if (moves) return new Line(opening, moves);
    }
    return undefined;
  }
}
