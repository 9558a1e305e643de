// The picture of the control flow. Blocks stand in code order, as in the
// listing, so that it stays readable however many there are. Jumps forward run
// on the right and jumps back on the left. A jump table is one node.

const NODE = {width: 150, height: 22, pitch: 34};
const LANE = {widest: 8, room: 56};

// nodesOf returns the nodes, each a run of blocks, and the node of each block.
function nodesOf(side) {
  const nodes = [], nodeOf = [], tableOf = new Map();
  for (const table of side.tables) {
    for (let block = table.start; block < table.end; block++) tableOf.set(block, table);
  }
  side.blocks.forEach((block, n) => {
    const table = tableOf.get(n);
    if (!table || table !== nodes.at(-1)?.table) nodes.push({start: block.start, blocks: [], changed: [], table});
    nodes.at(-1).blocks.push(block);
    nodes.at(-1).end = block.end;
    nodeOf.push(nodes.length - 1);
  });
  return {nodes, nodeOf};
}

// bundlesOf groups the jumps that can share a lane: those out of one table,
// and otherwise those into one node. Each bundle has its edges as [from, to].
function bundlesOf(nodes, nodeOf) {
  const steps = [], bundles = new Map();
  nodes.forEach((node, from) => {
    for (const to of new Set(node.blocks.flatMap(block => block.succs.map(succ => nodeOf[succ])))) {
      if (to === from + 1) steps.push(from);
      if (to === from + 1 || to === from && node.table) continue;
      const back = to <= from, key = `${back} ${node.table ? "from " + from : "to " + to}`;
      if (!bundles.has(key)) bundles.set(key, {back, edges: [], low: from, high: from});
      const bundle = bundles.get(key);
      bundle.edges.push([from, to]);
      bundle.low = Math.min(bundle.low, from, to);
      bundle.high = Math.max(bundle.high, from, to);
    }
  });
  return {steps, bundles: [...bundles.values()]};
}

// assignLanes puts each bundle outside all shorter ones that it passes, and
// gives it its distance from the nodes. It returns the room that all take.
function assignLanes(bundles, nodeCount) {
  const taken = new Int32Array(nodeCount + 1), most = lanes => lanes.reduce((x, y) => Math.max(x, y), 0);
  for (const bundle of bundles.sort((x, y) => (x.high - x.low) - (y.high - y.low))) {
    const passed = taken.subarray(bundle.low, Math.max(bundle.high + bundle.back, bundle.low + 1));
    passed.fill(bundle.lane = most(passed) + 1);
  }
  const spacing = Math.max(Math.min(LANE.widest, LANE.room / most(taken)), 3);
  for (const bundle of bundles) bundle.distance = 6 + bundle.lane * spacing;
  return 12 + most(taken) * spacing;
}

class GraphPane {
  constructor(view) {
    this.view = view;
    this.heading = el("h4");
    this.body = el("div", "scroller");
    this.element = el("section", "pane graph", this.heading, this.body);
  }

  // show draws the graph of the view's side, unless it is there already.
  show() {
    const {side, kernel} = this.view;
    if (side === this.side) return;
    Object.assign(this, {side, nearest: kernel.nearest(side)}, nodesOf(side));
    this.nearest.forEach((i, row) => { if (kernel.change(row)) this.nodes[this.nodeAt(i)]?.changed.push(row); });
    const {steps, bundles} = bundlesOf(this.nodes, this.nodeOf), n = this.nodes.length;
    const left = assignLanes(bundles.filter(bundle => bundle.back), n);
    const right = assignLanes(bundles.filter(bundle => !bundle.back), n);
    const width = left + NODE.width + right, height = n * NODE.pitch + 8;
    this.edges = bundles.flatMap(bundle => bundle.edges.map(([from, to]) => ({from, to, path: this.drawJump(bundle, from, to)})));
    this.boxes = this.nodes.map((node, index) => this.drawNode(node, index));
    const picture = svg("svg", {width, height, viewBox: `${-left} -10 ${width} ${height}`, role: "img", "aria-label": "Control flow"});
    const stepPath = steps.map(from => `M${NODE.width / 2} ${from * NODE.pitch + NODE.height}V${(from + 1) * NODE.pitch}l-3 -5m6 0l-3 5`).join("");
    const shapes = [side.loops.map(loop => this.drawLoop(loop)), svg("path", {class: "edge", d: stepPath}), this.edges.map(edge => edge.path), this.boxes];
    for (const shape of shapes.flat()) picture.append(shape);
    this.heading.textContent = `${this.view.titled("Control flow", side)}, ${count(side.blocks.length, "block")}`;
    this.body.replaceChildren(picture);
    this.current = undefined;
  }

  nodeAt(i) {
    return this.nodeOf[this.side.blockOf[i]];
  }

  drawLoop(loop) {
    const first = this.nodeAt(loop.start), last = this.nodeAt(loop.end - 1);
    return svg("rect", {class: "band", x: -5, y: first * NODE.pitch - 4, width: NODE.width + 10, height: (last - first) * NODE.pitch + NODE.height + 8, rx: 6});
  }

  drawJump({back, distance}, from, to) {
    const edge = back ? 0 : NODE.width, out = back ? -1 : 1;
    const d = `M${edge} ${from * NODE.pitch + NODE.height - 6}h${out * distance}V${to * NODE.pitch + 6}H${edge}l${out * 5} -3m0 6l${-out * 5} -3`;
    return svg("path", {class: back ? "edge back" : "edge", d});
  }

  drawNode(node, index) {
    const {side, view} = this, {changed} = node, size = node.end - node.start;
    const name = node.table ? `table of ${node.table.end - node.table.start}` : side.label(node.start);
    const about = `${node.table ? "Jump table" : "Block"} at ${hex(side.pc[node.start])}: ${count(size, "instruction")}`;
    const box = svg("g", {class: "node" + (changed.length ? " changed" : "") + (node.table ? " table" : ""), transform: `translate(0 ${index * NODE.pitch})`},
      svg("title", {}, changed.length ? `${about}, ${count(changed.length, "change")}` : about),
      svg("rect", {width: NODE.width, height: NODE.height, rx: 4}),
      svg("text", {x: 7, y: 15}, name),
      svg("text", {x: NODE.width - 7, y: 15, class: "size"}, changed.length > 0 && svg("tspan", {}, `Δ${changed.length} `), String(size)));
    box.addEventListener("click", () => view.goToRow(changed[0] ?? side.rowOf[node.start], side));
    return box;
  }

  // point highlights the node of a row and its jumps, or none.
  point(row) {
    const n = this.nodeAt(this.nearest[row]);
    this.current?.classList.remove("current");
    for (const {from, to, path} of this.edges) {
      if (path.classList.toggle("current", from === n || to === n)) this.boxes[0].before(path);
    }
    this.current = this.boxes[n];
    if (!this.current) return;
    this.current.classList.add("current");
    bringIntoView(this.body, this.current);
  }
}
