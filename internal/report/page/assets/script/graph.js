// The picture of the control flow. Only the part near its window is drawn.

const NODE = {width: 150, height: 22, pitch: 34, top: 10};
// The drawn part starts and ends on a multiple of this many nodes.
const STRETCH = 20;

class GraphPane {
  constructor(view) {
    this.view = view;
    this.heading = el("h4");
    this.picture = svg("svg", {role: "img", "aria-label": "Control flow"});
    this.body = el("div", "scroller", this.picture);
    this.body.addEventListener("scroll", () => this.update());
    new ResizeObserver(() => this.update()).observe(this.body);
    this.element = el("section", "pane graph", this.heading, this.body);
  }

  // show lays out the graph of the view's side, unless it is there already.
  show() {
    const {side, kernel} = this.view;
    if (side === this.side) return;
    Object.assign(this, {side, nearest: kernel.nearest(side), drawn: ""}, layOutFlow(side));
    this.nearest.forEach((i, row) => { if (kernel.change(row)) this.nodes[this.nodeAt(i)]?.changed.push(row); });
    const width = this.left + NODE.width + this.right, height = this.nodes.length * NODE.pitch + NODE.top;
    setAttributes(this.picture, {width, height, viewBox: `${-this.left} ${-NODE.top} ${width} ${height}`});
    this.heading.replaceChildren(this.view.titled("Control flow", side), el("small", "", count(side.blocks.length, "block")));
  }

  nodeAt(i) {
    return this.nodeOf[this.side.blockOf[i]];
  }

  // point highlights the node of a row and its jumps, or none.
  point(row) {
    this.current = this.nodeAt(this.nearest[row]);
    const {scrollTop, clientHeight} = this.body, top = this.current * NODE.pitch + NODE.top;
    if (top < scrollTop + NODE.pitch || top > scrollTop + clientHeight - 2 * NODE.pitch) this.body.scrollTop = top - (clientHeight - NODE.height) / 2;
    this.update();
  }

  update() {
    const stretchAt = y => Math.floor(y / NODE.pitch / STRETCH), {scrollTop, clientHeight} = this.body;
    const first = Math.max(stretchAt(scrollTop) - 1, 0) * STRETCH, end = (stretchAt(scrollTop + clientHeight) + 2) * STRETCH;
    const wanted = `${first} ${end} ${this.current}`;
    if (wanted !== this.drawn) this.draw(first, end);
    this.drawn = wanted;
  }

  draw(first, end) {
    const passes = (from, to) => Math.min(from, to) < end && Math.max(from, to) >= first;
    const nodes = this.nodes.slice(first, end), jumps = this.jumps.filter(({from, to}) => passes(from, to));
    const loops = this.side.loops.map(loop => [this.nodeAt(loop.start), this.nodeAt(loop.end - 1)]).filter(span => passes(...span));
    const edges = (look, test) => svg("path", {class: "edge " + look, d: jumps.filter(test).map(jumpPath).join("")});
    this.picture.replaceChildren(
      ...loops.map(span => this.drawLoop(...span)),
      svg("path", {class: "edge", d: nodes.map((node, n) => node.fallsThrough ? stepPath(first + n) : "").join("")}),
      edges("forward", jump => !jump.back),
      edges("back", jump => jump.back),
      edges("current", jump => jump.from === this.current || jump.to === this.current),
      ...nodes.map((node, n) => this.drawNode(node, first + n)));
  }

  drawLoop(first, last) {
    return svg("rect", {class: "band", x: -5, y: first * NODE.pitch - 4, width: NODE.width + 10, height: (last - first) * NODE.pitch + NODE.height + 8, rx: 6});
  }

  drawNode(node, index) {
    const {side, view} = this, {changed} = node, size = node.end - node.start;
    const name = node.table ? `table of ${node.table.end - node.table.start}` : side.label(node.start);
    const about = `${node.table ? "Jump table" : "Block"} at ${hex(side.pc[node.start])}: ${count(size, "instruction")}`;
    const looks = ["node", changed.length && "changed", node.table && "table", index === this.current && "current"];
    const box = svg("g", {class: looks.filter(Boolean).join(" "), transform: `translate(0 ${index * NODE.pitch})`},
      svg("title", {}, changed.length ? `${about}, ${count(changed.length, "change")}` : about),
      svg("rect", {width: NODE.width, height: NODE.height, rx: 4}),
      svg("text", {x: 7, y: 15}, name),
      svg("text", {x: NODE.width - 7, y: 15, class: "size"}, changed.length > 0 && svg("tspan", {}, `Δ${changed.length} `), String(size)));
    box.addEventListener("click", () => view.goToRow(changed[0] ?? side.rowOf[node.start], side));
    return box;
  }
}

function stepPath(from) {
  return `M${NODE.width / 2} ${from * NODE.pitch + NODE.height}V${(from + 1) * NODE.pitch}l-3 -5m6 0l-3 5`;
}

function jumpPath({from, to, back, distance}) {
  const edge = back ? 0 : NODE.width, out = back ? -1 : 1;
  return `M${edge} ${from * NODE.pitch + NODE.height - 6}h${out * distance}V${to * NODE.pitch + 6}H${edge}l${out * 5} -3m0 6l${-out * 5} -3`;
}
