
// Fits a picture into its column, lets the reader zoom it, and keeps its text large enough to read.
/* exported Zoom, button */

/** The least size of text on the screen, in pixels. */
const LEAST_TEXT = 11.05;
/** A picture that is fitted grows by at most this factor. */
const MOST_FITTED = 1.25;
const ZOOM_STEP = 1.5;

/**
 * @param {string} text
 * @param {() => void} act
 */
function button(text, act) {
  const made = document.createElement("button");
  made.textContent = text;
  made.addEventListener("click", act);
  return made;
}

/** @type {Map<string, {size: number, isWhite: boolean}>} How the text of each class is drawn. */
const textStyles = new Map();

/** @param {SVGTextElement} text */
function styleOf(text) {
  const name = text.classList[0];
  let style = textStyles.get(name);
  if (!style) {
    const { fontSize, fill } = getComputedStyle(text);
    textStyles.set(name, (style = { size: parseFloat(fontSize), isWhite: fill === "rgb(255, 255, 255)" }));
  }
  return style;
}

/**
 * Enlarges each text that would be too small at `scale`, and hides it if it would then cover another
 * or grow by more than `mostGrowth` allows. Returns whether any is hidden.
 * @param {SVGSVGElement} svg
 * @param {number} scale
 * @param {(isName: boolean) => number} mostGrowth
 */
function keepLegible(svg, scale, mostGrowth) {
  const least = LEAST_TEXT / scale;
  const texts = [...svg.querySelectorAll("text")].map((text) => {
    return { text, ...styleOf(text), isName: /\p{L}/u.test(text.textContent ?? "") };
  });
  texts.sort((a, b) => Number(b.isName) - Number(a.isName) || b.size - a.size);
  /** @type {Map<number, {x: number, y: number, width: number}[]>} The texts that are shown, by their line. */
  const lines = new Map();
  let hidesAny = false;
  for (const { text, size, isWhite, isName } of texts) {
    const [shown, growth] = [Math.max(size, least), least / size];
    const [x, y] = [Number(text.getAttribute("x")), Number(text.getAttribute("y")) - 0.35 * size];
    const [width, line] = [0.66 * shown * (text.firstChild?.textContent ?? "").length, Math.floor(y / least)];
    const near = [line - 1, line, line + 1].flatMap((other) => lines.get(other) ?? []);
    const covers = near.some((it) => Math.abs(it.y - y) < 0.85 * shown && Math.abs(it.x - x) < (it.width + width) / 2);
    const isHidden = growth > 1 && (covers || growth > mostGrowth(isName));
    if (!isHidden) lines.set(line, [...(lines.get(line) ?? []), { x, y, width }]);
    hidesAny ||= isHidden;
    text.style.display = isHidden ? "none" : "";
    text.style.fontSize = growth > 1 ? `${shown}px` : "";
    text.classList.toggle("enlarged", growth > 1.2 && isName && !isWhite);
    text.setAttribute("dy", `${0.35 * (shown - size)}`);
  }
  return hidesAny;
}

/** The size of the picture in a box that scrolls, and the buttons that change it. */
class Zoom {
  /** @type {number | undefined} The scale that the reader chose. Without one, the picture is fitted. */
  chosen;

  /** @param {SVGSVGElement} svg */
  constructor(svg) {
    this.svg = svg;
    this.box = /** @type {HTMLElement} */ (svg.parentElement);
    this.note = document.createElement("span");
    const [out, nearer] = [button("−", () => this.by(1 / ZOOM_STEP)), button("+", () => this.by(ZOOM_STEP))];
    [out.ariaLabel, nearer.ariaLabel] = ["Zoom out", "Zoom in"];
    const bar = document.createElement("div");
    bar.className = "bar zoom";
    bar.append(this.note, out, button("Fit", () => this.fit()), nearer);
    this.box.after(bar);
    addEventListener("resize", () => this.update());
  }

  get scale() {
    return this.svg.getBoundingClientRect().width / this.svg.viewBox.baseVal.width;
  }

  fit() {
    this.chosen = undefined;
    this.update();
  }

  /** @param {number} factor */
  by(factor) {
    const { box, scale } = this;
    const [x, y] = [(box.scrollLeft + box.clientWidth / 2) / box.scrollWidth, (box.scrollTop + box.clientHeight / 2) / box.scrollHeight];
    this.chosen = Math.min(Math.max(scale * factor, 100 / this.svg.viewBox.baseVal.width), 4);
    this.update();
    box.scrollTo(x * box.scrollWidth - box.clientWidth / 2, y * box.scrollHeight - box.clientHeight / 2);
  }

  /** A board is fitted whole. A diagram says nothing without its text, so it scrolls if there is room to. */
  update() {
    const { svg, chosen } = this;
    const [{ width, height }, isBoard] = [svg.viewBox.baseVal, this.box.id === "board"];
    const fitted = Math.min(MOST_FITTED, Math.max((0.68 * innerHeight) / height, isBoard ? 0 : 0.8));
    const least = isBoard || innerWidth < 700 ? 0 : 0.6;
    svg.style.minWidth = `${(chosen ?? least) * width}px`;
    svg.style.maxWidth = `${(chosen ?? fitted) * width}px`;
    if (this.scale === 0) return;
    // A clue that grows beyond its cell would seem to belong to another.
    const hidesAny = keepLegible(svg, this.scale, (isName) => (isBoard && isName ? Infinity : 1.7));
    this.note.textContent = hidesAny ? "Zoom in to read more." : "";
  }

  /**
   * Scrolls the box, and not the page, so that `part` can be seen.
   * @param {Element | undefined} part
   */
  reveal(part) {
    const [inner, outer] = [part?.getBoundingClientRect(), this.box.getBoundingClientRect()];
    if (!inner || (inner.left >= outer.left && inner.right <= outer.right && inner.top >= outer.top && inner.bottom <= outer.bottom)) return;
    this.box.scrollBy((inner.left + inner.right - outer.left - outer.right) / 2, (inner.top + inner.bottom - outer.top - outer.bottom) / 2);
  }
}
