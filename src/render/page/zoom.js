
// Fits a picture into its column, lets the reader zoom it, and keeps its text large enough to read.
/* exported Zoom, button */

/** The least size of text on the screen, in pixels. */
const LEAST_TEXT = 11.05;
/** The height of a line, for text of size 1. A browser rounds the measured height of tiny text, and may make it too small. */
const LINE_HEIGHT = 1.4;
/** A picture that is fitted grows by at most this factor. */
const MOST_FITTED = 1.25;
const ZOOM_STEP = 1.5;
/** A text that is no name is hidden rather than enlarged by more than this factor. The boxes of a diagram have little room to spare. */
const MOST_ENLARGED = { board: 1.7, diagram: 1.3 };
/** The size of the text of a diagram, in its own units. */
const DIAGRAM_TEXT = 14;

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

/** @type {Map<string, number>} The size of the text of each class. */
const fontSizes = new Map();

/** @param {Element} label a text, or a group of terms */
function fontSize(label) {
  const text = label.querySelector("text") ?? label;
  if (!fontSizes.has(text.classList[0])) fontSizes.set(text.classList[0], parseFloat(getComputedStyle(text).fontSize));
  return fontSizes.get(text.classList[0]) ?? 1;
}

/**
 * Whether a text on a tile or a cell would, at this width, reach beyond it.
 * @param {Element} label
 * @param {number} x the middle of the text
 * @param {number} width
 */
function overflows({ previousElementSibling: tile }, x, width) {
  if (!(tile instanceof SVGRectElement && tile.closest("#board"))) return false;
  const [left, room] = [tile.x.baseVal.value, tile.width.baseVal.value];
  return left < x && x < left + room && width > room;
}

/**
 * Enlarges each label that would be too small at `scale`, and keeps it within the box that scrolls. One that
 * would then cover another is hidden. Names have priority, the last drawn first. Returns whether any
 * label is hidden.
 * @param {SVGSVGElement} svg
 * @param {number} scale
 * @param {number} mostEnlarged
 */
function keepLegible(svg, scale, mostEnlarged) {
  const [least, bounds] = [LEAST_TEXT / scale, svg.viewBox.baseVal];
  const margin = Math.max(0, (svg.parentElement?.clientWidth ?? 0) / scale - bounds.width) / 2;
  const elements = /** @type {SVGGraphicsElement[]} */ ([...svg.querySelectorAll(".terms, :not(.terms) > text")]);
  // All labels are measured before any is changed, so that the browser lays them out only once.
  const labels = elements.map((label, index) => {
    const [growth, isName] = [Math.max(1, least / fontSize(label)), label.classList.contains("name")];
    const box = isName || growth <= mostEnlarged ? label.getBBox() : undefined;
    return { label, growth, isName, box, priority: isName ? 1 + index : 1 / growth };
  });
  /** @type {Map<number, {x: number, y: number, width: number}[]>} The labels that are shown, by their line. */
  const lines = new Map();
  /** @type {(middle: number, size: number, from: number, room: number) => number} */
  const within = (middle, size, from, room) => Math.max(from + size / 2, Math.min(middle, from + room - size / 2));
  let hidesAny = false;
  for (const { label, growth, isName, box } of labels.sort((a, b) => b.priority - a.priority)) {
    let transform;
    if (box) {
      const [middleX, middleY, width] = [box.x + box.width / 2, box.y + box.height / 2, growth * box.width];
      const [x, y] = [within(middleX, width, bounds.x - margin, bounds.width + 2 * margin), within(middleY, Math.max(growth * box.height, LINE_HEIGHT * least), bounds.y, bounds.height)];
      const line = Math.floor(y / least);
      const near = [line - 1, line, line + 1].flatMap((other) => lines.get(other) ?? []);
      const covers = () => near.some((it) => Math.abs(it.y - y) < 0.9 * least && Math.abs(it.x - x) < (it.width + width) / 2 + 0.1 * least);
      if (growth === 1 || !(covers() || (!isName && overflows(label, middleX, width)))) {
        lines.set(line, [...(lines.get(line) ?? []), { x, y, width }]);
        transform = growth === 1 ? "" : `translate(${x} ${y}) scale(${growth}) translate(${-middleX} ${-middleY})`;
      }
    }
    hidesAny ||= transform === undefined;
    label.style.visibility = transform === undefined ? "hidden" : "";
    label.setAttribute("transform", transform ?? "");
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

  /** A board is fitted whole. A diagram says nothing without its text, so on a wide screen it scrolls instead. */
  update() {
    const { svg, chosen } = this;
    const [{ width, height }, isBoard] = [svg.viewBox.baseVal, this.box.id === "board"];
    const fitted = Math.min(MOST_FITTED, Math.max((0.68 * innerHeight) / height, isBoard ? 0 : 0.8));
    const legible = LEAST_TEXT / DIAGRAM_TEXT;
    const isTooWide = (legible / MOST_ENLARGED.diagram) * width > this.box.clientWidth;
    const least = isTooWide && !isBoard && innerWidth >= 700 ? legible : 0;
    svg.style.minWidth = `${(chosen ?? least) * width}px`;
    svg.style.maxWidth = `${(chosen ?? fitted) * width}px`;
    if (this.scale === 0) return;
    this.note.textContent = keepLegible(svg, this.scale, MOST_ENLARGED[isBoard ? "board" : "diagram"]) ? "Zoom in to read more." : "";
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
