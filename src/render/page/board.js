
// Draws a scene with its handles, and finds the handle that a click means.
/* global words, Zoom */
/* exported Board, onPress */

/** @typedef {Scene["handles"][number]} ShownHandle */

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

/** @param {string} [id] */
function group(id) {
  return Object.assign(document.createElementNS("http://www.w3.org/2000/svg", "g"), id ? { id } : {});
}

/** @param {Handle} handle */
function outline(handle) {
  const part = group();
  part.innerHTML = `<title></title>${words[handle.o]}`;
  part.children[0].textContent = part.dataset.name = words[handle.n];
  return part;
}

class Board {
  /** @type {Map<SVGElement, ShownHandle>} */
  drawn = new Map();
  /** What the names of the handles have before the names in the picture, in the view of a part. */
  prefix = "";
  /** This layer marks the last move. */
  last = group("last");
  /** This layer lies on top, so that nothing covers a name. */
  names = group("names");

  /**
   * @param {SVGSVGElement} svg
   * @param {(chosen: ShownHandle) => void} choose
   */
  constructor(svg, choose) {
    this.zoom = new Zoom(svg);
    this.choose = choose;
    this.shapes = svg.children[0];
    this.handles = svg.children[1];
    this.handles.before(this.last);
    this.handles.after(this.names);
    svg.onclick = (event) => {
      const chosen = this.drawn.get(/** @type {SVGElement} */ (this.clicked(event)));
      if (chosen) choose(chosen);
    };
  }

  /**
   * @param {View | undefined} view
   * @param {Scene} scene
   * @param {ReturnType<Game["legal"]>} offered
   * @param {Handle[]} moved the handles of the last move
   * @param {Handle | undefined} held
   */
  draw(view, { shapes, handles }, offered, moved, held) {
    if (view) this.zoom.svg.setAttribute("viewBox", view.bounds.join(" "));
    this.prefix = view?.name ? `${view.name}.` : "";
    this.shapes.innerHTML = shapes.join("");
    this.names.replaceChildren(...this.shapes.querySelectorAll(".name"));
    this.drawn.clear();
    for (const shown of handles) {
      const moves = shown.handle.m.flatMap((move) => offered.get(move) ?? []);
      if (!shown.isOccupied && moves.length === 0) continue;
      const part = outline(shown.handle);
      part.setAttribute("role", "button");
      part.tabIndex = 0;
      if (moves.length > 0) part.classList.add(moves.some(({ to }) => to) ? "free" : "missing");
      part.classList.toggle("empty", !shown.isOccupied);
      part.classList.toggle("held", shown.handle === held);
      onPress(part, () => this.choose(shown));
      this.drawn.set(part, shown);
    }
    this.handles.replaceChildren(...this.drawn.keys());
    this.last.replaceChildren(...moved.map(outline));
    this.zoom.update();
    if (!held) this.zoom.reveal(this.last.children[0]);
  }

  /**
   * Edges can lie so close that their handles overlap. A click then means the edge whose line is
   * nearest, and of lines that lie on each other the shortest. Beside a line, it may mean a name.
   * @param {MouseEvent} event
   */
  clicked({ target, clientX, clientY, isTrusted }) {
    const hits = isTrusted ? document.elementsFromPoint(clientX, clientY) : [/** @type {Element} */ (target)];
    const top = hits.map((hit) => hit.closest("#handles > g")).find(Boolean);
    if (!isTrusted || top?.querySelector("rect")) return top;
    const click = new DOMPoint(clientX, clientY).matrixTransform(this.zoom.svg.getScreenCTM()?.inverse());
    const lines = hits.flatMap((path) => {
      if (!(path instanceof SVGPathElement && path.closest("#handles"))) return [];
      const length = path.getTotalLength();
      const points = Array.from({ length: Math.ceil(length) + 1 }, (_, along) => path.getPointAtLength(along));
      const distance = Math.min(...points.map(({ x, y }) => Math.hypot(x - click.x, y - click.y)));
      return [{ part: path.parentElement, distance, length }];
    });
    lines.sort((a, b) => (Math.abs(a.distance - b.distance) > 1 ? a.distance - b.distance : a.length - b.length));
    const name = hits.find((hit) => hit instanceof SVGTextElement)?.textContent;
    const named = [...this.drawn.keys()].find((part) => part.dataset.name === this.prefix + name);
    return lines[0]?.distance < 3 ? lines[0].part : (named ?? lines[0]?.part);
  }
}
